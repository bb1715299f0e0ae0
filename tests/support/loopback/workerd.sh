#!/bin/bash
# Stands in for workerd under Miniflare, and so under Wrangler, Vite and Vitest, whose Workers may otherwise reach any address.
set -euo pipefail
here=${0%/*}

# A project outside the checkout has a workerd of its own, which suits its Wrangler.
binary=$(node -p 'require(require.resolve("workerd", { paths: process.argv.slice(1) })).default' "$PWD" "$here")
exec "$binary" "$@" < <(node "$here/confine.mjs")
