#!/usr/bin/env bash
# Installs what is missing, outside version control. The Makefile runs it, with TOOLS set and on PATH.
#   setup.sh toolchain      Rust and Node
#   setup.sh npm            the npm packages
#   setup.sh wasm-bindgen   that command; these three are all that make dev needs
#   setup.sh build          the same, and what optimised builds need
#   setup.sh test           what the test suites need on top
#   setup.sh lint           what make lint needs on top of both
set -euo pipefail
cd "$(dirname "$0")/.."
: "${TOOLS:?run this through make}"

WORKER_BUILD_VERSION=0.8.7

say() { printf 'setup: %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null 2>&1; }
at_least() { [ "$(printf '%s\n%s\n' "$1" "$2" | sort -V | head -n 1)" = "$1" ]; }

has_wasm_target() { [ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]; }

has_rust_and_node() {
  has node && at_least 22.19 "$(node -p process.versions.node)" || return 1
  has rustc && at_least 1.91 "$(rustc --version | cut -d ' ' -f 2)" || return 1
  has_wasm_target || { has rustup && rustup target add wasm32-unknown-unknown; }
}

has_whole_toolchain() {
  has python3 && python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 10))' || return 1
  [ "$(uname)" = Darwin ] || pkg-config --exists openssl || return 1
  has_rust_and_node
}

# install_toolchain CHECK: environment.yml, unless the machine's own tools pass the check.
install_toolchain() {
  if [ -d "$TOOLS/conda" ]; then
    cmp -s environment.yml "$TOOLS/conda/environment.yml" && return
  elif "$1" 2>/dev/null; then
    return
  fi
  local manager
  manager=$(type -P micromamba mamba conda | head -n 1) || true
  if [ -z "$manager" ]; then
    say "this needs Node 22.19, and Rust 1.91 with the wasm32 target."
    say "All but make dev and make pack also need Python 3.10 and OpenSSL's headers."
    say "Install those, or install micromamba and they will be set up for you."
    exit 1
  fi
  say "installing Rust, Node and Python in $TOOLS/conda; this happens once, and takes about a minute"
  rm -rf "$TOOLS/conda" "$TOOLS"/python*
  "$manager" env create --yes --quiet --prefix "$TOOLS/conda" --file environment.yml
  cp environment.yml "$TOOLS/conda/environment.yml"
  hash -r
}

# install_crate BINARY VERSION CARGO_ARGUMENTS...
# Debug builds: they compile in half the time, and neither tool runs for long.
install_crate() {
  local binary=$1 version=$2
  shift 2
  has "$binary" && "$binary" --version | grep -qwF "$version" && return
  say "compiling $binary $version; this happens once"
  if [ -d "$TOOLS/conda" ]; then export OPENSSL_DIR="$TOOLS/conda"; fi
  CARGO_PROFILE_DEV_DEBUG=false cargo install --debug --force --locked --root "$TOOLS" --bin "$binary" "$@"
}

# The command must match the library exactly.
install_wasm_bindgen() {
  install_crate wasm-bindgen "$(grep -A 1 '^name = "wasm-bindgen"$' Cargo.lock | sed -n 's/^version = "\(.*\)"/\1/p')" \
    --path scripts/bindgen --target-dir "$TOOLS/bindgen-target"
  rm -rf "$TOOLS/bindgen-target"
}

install_node_packages() {
  cmp -s package-lock.json node_modules/.installed-lock && return
  say "installing npm packages"
  npm ci --no-audit --no-fund --loglevel error
  cp package-lock.json node_modules/.installed-lock
}

# install_python_packages ENVIRONMENT REQUIREMENTS_FILE
install_python_packages() {
  cmp -s "$2" "$TOOLS/$1/requirements.txt" && return
  say "installing the Python packages of $2"
  python3 -m venv --clear "$TOOLS/$1"
  "$TOOLS/$1/bin/pip" install --quiet --disable-pip-version-check -r "$2"
  cp "$2" "$TOOLS/$1/requirements.txt"
}

# install_program NAME VERSION: a link to the one on PATH, or conda-forge's build, as $TOOLS/NAME/bin/NAME.
install_program() {
  local name=$1 version=$2
  [ -x "$TOOLS/$name/bin/$name" ] && return
  if has "$name"; then
    mkdir -p "$TOOLS/$name/bin" && ln -sf "$(type -P "$name")" "$TOOLS/$name/bin/$name"
    return
  fi
  local manager
  manager=$(type -P micromamba mamba conda | head -n 1) || true
  if [ -z "$manager" ]; then
    say "this needs $name $version: put it on PATH, or install micromamba"
    exit 1
  fi
  say "installing $name"
  "$manager" create --yes --quiet --prefix "$TOOLS/$name" --override-channels --channel conda-forge "$name=$version"
}

install_chromium() {
  if [ -n "${CHROMIUM:-}" ] || has chromium || has chromium-browser || has google-chrome; then return; fi
  if ! has apt-get; then
    say "the browser tests need Chromium: put it on PATH, or name it in CHROMIUM"
    exit 1
  fi
  say "installing Chromium"
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  # The tests run faster with the headless shell, and do without it where there is no such package.
  local packages=(chromium)
  if apt-cache show chromium-headless-shell >/dev/null 2>&1; then packages+=(chromium-headless-shell); fi
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${packages[@]}" >/dev/null
}

mkdir -p "$TOOLS"
case "${1:-}" in
  toolchain) install_toolchain has_rust_and_node ;;
  npm) install_node_packages ;;
  wasm-bindgen) install_wasm_bindgen ;;
  build)
    install_toolchain has_whole_toolchain
    install_node_packages
    install_wasm_bindgen
    install_crate worker-build "$WORKER_BUILD_VERSION" --version "$WORKER_BUILD_VERSION" worker-build
    ;;
  test)
    install_python_packages python tests/requirements.txt
    install_python_packages python-signing tests/trust/requirements.txt
    install_python_packages python-0.3 tests/interop/requirements-0.3.txt
    install_python_packages python-grpc tests/interop/requirements-grpc.txt
    # The gRPC-Web proxy that the client is tested through.
    install_program traefik 3
    install_chromium
    ;;
  lint)
    install_program cargo-deny 0.19
    ;;
  *)
    say "usage: setup.sh toolchain|npm|wasm-bindgen|build|test|lint"
    exit 2
    ;;
esac
