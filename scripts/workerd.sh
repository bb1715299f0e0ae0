#!/usr/bin/env bash
# Serves a built Worker on bare workerd, on 127.0.0.1, in the foreground.
#   workerd.sh scripted|agent PORT STATE_DIRECTORY [workerd options]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
worker=$1 port=$2 state=$3
shift 3

if [ ! -f "$root/build/$worker/index.js" ]; then
  echo "build/$worker is missing: run make build first" >&2
  exit 1
fi
mkdir -p "$state"
# The binary itself, not npm's launcher, so that a signal to this process reaches the runtime.
binary=${WORKERD_BINARY:-$(cd "$root" && node -p 'require("workerd").default')}
exec "$binary" serve "${WORKERD_CONFIG:-$root/tests/workerd/$worker.capnp}" \
  --socket-addr "http=127.0.0.1:$port" --directory-path "state=$state" "$@"
