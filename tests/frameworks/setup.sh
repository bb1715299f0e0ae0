#!/usr/bin/env bash
# Installs the frameworks apart from the other suites' packages. `make test-frameworks` runs it.
set -euo pipefail
cd "$(dirname "$0")"
: "${TOOLS:?run this through make}"

UV_VERSION=0.13.15
home=$TOOLS/frameworks
uv=$home/uv-$UV_VERSION/bin/uv

say() { printf 'setup: %s\n' "$*" >&2; }

if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
  say "LangGraph's server needs Python 3.11 or later as python3"
  exit 1
fi

# uv installs these several hundred packages in seconds, where pip takes minutes.
if [ ! -x "$uv" ]; then
  python3 -m venv --clear "${uv%/bin/uv}"
  "${uv%/uv}/pip" install --quiet --disable-pip-version-check "uv==$UV_VERSION"
fi

# One environment each, since they need different versions of a2a-sdk.
for requirements in requirements/*.txt; do
  environment=$home/$(basename "$requirements" .txt)
  cmp -s "$requirements" "$environment/requirements.txt" && continue
  say "installing the Python packages of tests/frameworks/$requirements"
  "$uv" venv --quiet --clear --python "$(type -P python3)" "$environment"
  "$uv" pip install --quiet --python "$environment/bin/python" --requirement "$requirements"
  cp "$requirements" "$environment/requirements.txt"
done

if ! cmp -s package-lock.json node_modules/.installed-lock; then
  say "installing the npm packages of tests/frameworks"
  npm ci --ignore-scripts --no-audit --no-fund --loglevel error
  cp package-lock.json node_modules/.installed-lock
fi
