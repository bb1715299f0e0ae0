#!/usr/bin/env bash
# Writes what would be published to build/dist. `make dist` runs it, and then tests the result.
set -euo pipefail
cd "$(dirname "$0")/.."

# A dependency's panic messages name its source files, which lie in the builder's home. Other flags mean
# compiling everything again, so that happens in a directory of its own.
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-target}/dist"
export RUSTFLAGS="--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo"
make --no-print-directory --always-make pkg/dist/index.js

rm -rf build/dist "$CARGO_TARGET_DIR"/package
mkdir -p build/dist
npm pack ./pkg --pack-destination build/dist --loglevel error
cargo package --no-verify --allow-dirty --locked --package=a2a-edge-{core,client,server,worker}
cp "$CARGO_TARGET_DIR"/package/*.crate build/dist
