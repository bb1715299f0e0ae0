# `make dev` and `make test` install what they need. `make help` lists the targets.
SHELL := bash
# Bash reads ~/.bashrc when its input is a socket, and few of those files can bear -u.
.SHELLFLAGS := --norc -eu -o pipefail -c
.DELETE_ON_ERROR:
.NOTPARALLEL:

export TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/a2a-edge
export PATH := $(TOOLS)/bin:$(TOOLS)/conda/bin:$(CURDIR)/node_modules/.bin:$(PATH)
export PYTHON := $(TOOLS)/python/bin/python

# Without these, worker-build downloads its own copies.
export WASM_BINDGEN_BIN := wasm-bindgen
export WASM_OPT_BIN := wasm-opt
export ESBUILD_BIN := esbuild

export WRANGLER_SEND_METRICS ?= false
export CLOUDFLARE_CF_FETCH_ENABLED ?= false

WASM := wasm32-unknown-unknown
TARGET := $(or $(CARGO_TARGET_DIR),target)
sources = $(shell find $(1) -type f -not -path '*/generated/*') Cargo.toml Cargo.lock
crates = $(call sources,$(foreach crate,$(1),crates/$(crate)/src crates/$(crate)/Cargo.toml))

# Gzipped, these few passes beat -Oz, in a thirtieth of its time. Function names are dropped.
shrink = $(WASM_OPT_BIN) --enable-exception-handling --duplicate-function-elimination --coalesce-locals \
  --reorder-locals --duplicate-function-elimination --reorder-functions-by-name $(1) --output $(1)

# 7% smaller gzipped: a struct moves by one memory.copy, and LLVM does not copy or hoist code to save time.
# Compilers before LLVM 22 refuse the first option, and do without it.
ONE_COPY := -Cllvm-args=-max-store-memcpy=1
SMALL_CODE := $$(rustc $(ONE_COPY) --print cfg >/dev/null 2>&1 && echo $(ONE_COPY)) \
  $(addprefix -Cllvm-args=-,enable-pre=0 enable-load-pre=0 disable-machine-licm disable-lsr disable-licm-promotion)
WITH_SMALL_CODE := RUSTFLAGS="$${RUSTFLAGS:-} $(SMALL_CODE)"

CLIENT_WASM := pkg/src/generated/client_bg.wasm
ENGINE_WASM := pkg/src/generated/worker/engine_bg.wasm
GRPC_WEB_WASM := pkg/src/generated/grpc-web/codec_bg.wasm
PACKAGE := pkg/dist/index.js
PAGE := www/dist/index.html
AGENT := build/agent/index.js
SCRIPTED := build/scripted/index.js
BARE := build/bare/index.js
PEER := build/peer/index.js
AGENTS_SDK := build/agents-sdk/index.js
SCRIPTED_TS := build/scripted-ts/index.js
NATIVE_CLIENT := build/ask
DURABLE := build/durable/index.js
FRAMEWORKS_AGENT := build/frameworks/index.js
TRIP_PLANNER := build/trip-planner/index.js

.PHONY: help bench soak dev quick deploy build deployable pack dist docs scripted trip-planner test test-chat test-environments test-frameworks test-operator test-templates test-upgrade lint setup setup-wasm setup-test clean

## Builds, and serves an agent and the inspector on PORT (8787).
dev: quick
	WRANGLER_TARGET=quick wrangler dev build/dev/agent/entry.js --assets build/dev/www \
	  --ip 127.0.0.1 --port $(or $(PORT),8787) $(if $(STATE),--persist-to "$(STATE)")

# What make dev serves: the same agent and page as deployable, unoptimised.
quick:
	@scripts/setup.sh toolchain
	@node scripts/dev/build.mjs

## Deploys that agent to your Cloudflare account.
deploy: deployable
	wrangler deploy

## Builds the package, the inspector, the extension and every Worker.
build: deployable $(BARE) $(SCRIPTED) $(SCRIPTED_TS) $(DURABLE) $(TRIP_PLANNER)

# What wrangler.toml deploys.
deployable: $(AGENT) $(PAGE)

## Serves the agents that tests steer, on PORT (8788), after make build.
scripted:
	@exec scripts/workerd.sh scripted $(or $(PORT),8788) "$(or $(STATE),.wrangler/scripted)"

## Writes the npm package's tarball to build/.
pack: $(PACKAGE)
	mkdir -p build
	npm pack ./pkg --pack-destination build --loglevel error

## Writes the tarball and the crates to build/dist, and runs them outside the checkout.
dist: setup
	scripts/dist.sh
	DIST=build/dist node --test --test-concurrency=1 --test-name-pattern='^dist:|the tarball|the packaged crates' \
	  tests/package/dist.slow.mjs tests/agents/templates.slow.mjs

RUSTDOC := RUSTDOCFLAGS="-D warnings" cargo doc --no-deps --locked $(foreach crate,core client server worker,--package a2a-edge-$(crate))

## Builds the API reference in build/docs. It fails on a broken link or an undocumented export.
docs: $(PACKAGE)
	node --test tests/agents/manual-links.test.mjs
	node scripts/typedoc.mjs
	$(RUSTDOC) --target $(WASM) --features a2a-edge-worker/forms
	$(RUSTDOC) --features a2a-edge-worker/forms,a2a-edge-worker/testing,a2a-edge-client/reqwest
	rm -rf build/docs/rust build/docs/rust-native
	cp -R $(TARGET)/$(WASM)/doc build/docs/rust && cp -R $(TARGET)/doc build/docs/rust-native
	@echo "Open build/docs/typescript/index.html or build/docs/rust/a2a_edge_worker/index.html."
	@echo "Simulation and the native client are in build/docs/rust-native."

## Serves the example of agents that delegate, on PORT (8787).
trip-planner: $(TRIP_PLANNER) $(PAGE)
	wrangler dev --ip 127.0.0.1 --port $(or $(PORT),8787) --persist-to "$(or $(STATE),.wrangler/trip-planner)" \
	  $(foreach worker,planner hotels hotel-data,--config examples/trip-planner/$(worker)/wrangler.toml)

## Builds, and runs every suite that CI runs.
test: build quick $(NATIVE_CLIENT) setup-test
	cargo test --workspace --locked
	cargo check --package no-std-proof --target $(WASM) --locked
	cargo check --package release-programs --target $(WASM) --locked
	node --test --test-concurrency=4 --test-timeout=300000 'tests/**/*.test.mjs'

## Tests in Next.js, Node 20 and Firefox, which take minutes to install, and over HTTPS.
test-environments: $(PAGE) $(SCRIPTED) $(if $(NODE20),,$(TOOLS)/node20/bin/node) $(TOOLS)/firefox/bin/geckodriver setup-test
	NODE20="$(or $(NODE20),$(TOOLS)/node20/bin/node)" FIREFOX_HOME="$(TOOLS)/firefox" node --test --test-concurrency=1 \
	  tests/package/environments.slow.mjs tests/browser/firefox.slow.mjs tests/browser/https.slow.mjs

## Tests against real agent frameworks, as servers and as clients.
test-frameworks: $(FRAMEWORKS_AGENT) | setup
	@tests/frameworks/setup.sh
	node --test --test-concurrency=1 --test-timeout=900000 'tests/frameworks/*.slow.mjs'

## Tests the operator's page and command with 20,000 tasks.
test-operator: $(PAGE) setup-test
	TASKS_EACH=100 node --test tests/operator/operator.test.mjs

## Installs the chat template from the tarball, and drives it in Chromium.
test-chat: $(PACKAGE) $(DURABLE) setup-test
	node --test --test-concurrency=1 tests/chat/template.slow.mjs tests/durable/large-files.slow.mjs

## Builds what `a2a-edge init` writes, and follows the tutorial, outside the checkout. It takes many minutes.
test-templates: $(PACKAGE) setup-test
	node --test --test-concurrency=1 tests/agents/templates.slow.mjs tests/agents/tutorial.slow.mjs

$(TOOLS)/node20/bin/node:
	micromamba create --yes --quiet --prefix "$(TOOLS)/node20" --channel conda-forge nodejs=20

# conda-forge's Firefox does not name the libraries that it loads.
$(TOOLS)/firefox/bin/geckodriver:
	micromamba create --yes --quiet --prefix "$(TOOLS)/firefox" --override-channels --channel conda-forge \
	  firefox geckodriver gtk3 alsa-lib dbus xorg-libxtst

# The last release is built from git's history, once.
RELEASE := 405b738
export RELEASE_BUILD := $(TOOLS)/release-$(RELEASE)/build/scripted

## Tests a deploy beside a build of the last release.
test-upgrade: $(SCRIPTED) $(PACKAGE) $(RELEASE_BUILD)/index.js
	node --test tests/worker/upgrade.slow.mjs

$(RELEASE_BUILD)/index.js: | setup
	mkdir -p "$(@D)"
	git archive $(RELEASE) | tar --extract --directory "$(@D)/../.."
	cd "$(@D)/../.." && CARGO_TARGET_DIR="$(abspath $(TARGET))" worker-build --release --out-dir ../../build/scripted tests/scripted

## Kills workerd 200 times under load, and checks every task.
soak: $(SCRIPTED)
	node --test tests/worker/soak.slow.mjs

## Measures this project beside the official SDK and the Agents SDK. ONLY names the groups to run.
bench: build $(PEER) $(AGENTS_SDK) setup-test
	node bench/run.mjs $(ONLY)

## Checks format, lints, types and the licences of dependencies.
lint: $(PACKAGE) setup-test
	cargo fmt --all --check
	cargo fmt --manifest-path scripts/bindgen/Cargo.toml --check
	cargo clippy --workspace --all-targets --features a2a-edge-client/reqwest --locked -- -D warnings
	cargo clippy --workspace --exclude no-std-proof --all-targets --target $(WASM) --locked -- -D warnings
	cargo clippy --package no-std-proof --target $(WASM) --locked -- -D warnings
	eslint --max-warnings 0 .
	tsc --project pkg --noEmit
	tsc --project pkg/src/cli
	tsc --project www --noEmit
	tsc --project tests/scripted-ts
	tsc --project tests/durable
	tsc --project tests/frameworks/agent
	tsc --project examples/trip-planner
	scripts/setup.sh lint
	"$(TOOLS)/cargo-deny/bin/cargo-deny" --locked check licenses bans sources
	"$(PYTHON)" -m ruff check tests
	"$(PYTHON)" -m ruff format --check tests

## Installs what building needs.
setup:
	@scripts/setup.sh build

# All that the npm package needs.
setup-wasm:
	@scripts/setup.sh toolchain && scripts/setup.sh npm && scripts/setup.sh wasm-bindgen

## Installs what the tests need as well.
setup-test: setup
	@scripts/setup.sh test

## Lists these targets.
help:
	@awk -F : '/^## / { about = substr($$0, 4); getline; printf "  %-18s %s\n", $$1, about }' Makefile

## Deletes all that was built.
clean:
	rm -rf $(TARGET) build pkg/dist pkg/src/generated www/dist

$(CLIENT_WASM): $(call crates,core client client-wasm) $(wildcard scripts/wasm/*) | setup-wasm
	cargo rustc --package a2a-edge-client-wasm --target $(WASM) --profile client -- $(SMALL_CODE)
	node scripts/wasm/drop-panic-reports.mjs $(TARGET)/$(WASM)/client/a2a_edge_client_wasm.wasm $(TARGET)/$(WASM)/client/client.wasm
	wasm-bindgen --target web --omit-default-module-path --remove-name-section \
	  --out-dir $(@D) --out-name client $(TARGET)/$(WASM)/client/client.wasm
	$(WASM_OPT_BIN) -Oz --one-caller-inline-max-function-size=0 --always-inline-max-function-size=0 \
	  --skip-pass=local-cse --skip-pass=merge-similar-functions --strip-producers $@ --output $@
	node scripts/wasm/shorten-names.mjs $(@D)/client.js $@

$(GRPC_WEB_WASM): $(call crates,core grpc-web-wasm) | setup-wasm
	cargo build --package a2a-edge-grpc-web-wasm --target $(WASM) --profile client
	wasm-bindgen --target web --omit-default-module-path --remove-name-section \
	  --out-dir $(@D) --out-name codec $(TARGET)/$(WASM)/client/a2a_edge_grpc_web_wasm.wasm
	$(WASM_OPT_BIN) -Oz $@ --output $@

# The last two flags are worker-build's: they replace an instance that has trapped.
$(ENGINE_WASM): $(call crates,core client server worker worker-wasm) $(wildcard scripts/wasm/*) | setup-wasm
	$(WITH_SMALL_CODE) cargo build --package a2a-edge-worker-wasm --target $(WASM) --release
	rm -rf $(@D)
	wasm-bindgen --target web --omit-default-module-path \
	  --out-dir $(@D) --out-name engine $(TARGET)/$(WASM)/release/a2a_edge_worker_wasm.wasm \
	  --experimental-reset-state-function --force-enable-abort-handler
	$(call shrink,$@)
	node scripts/wasm/shorten-names.mjs $(@D)/engine.js $@

$(PACKAGE): $(CLIENT_WASM) $(GRPC_WEB_WASM) $(ENGINE_WASM) $(call sources,pkg/src pkg/package.json pkg/build.mjs pkg/embed.mjs)
	node pkg/build.mjs

$(PAGE): $(PACKAGE) $(call sources,www/src www/extension/src www/extension/manifests.mjs www/build.mjs www/bundle.mjs)
	node www/build.mjs

$(AGENT): $(call crates,core client server worker analyst agent) | setup
	$(WITH_SMALL_CODE) worker-build --release --out-dir ../../$(@D) crates/agent
	$(call shrink,$(@D)/index_bg.wasm)

$(SCRIPTED): $(call crates,core client server worker) $(call sources,tests/scripted/src) | setup
	$(WITH_SMALL_CODE) worker-build --release --out-dir ../../$(@D) tests/scripted
	$(call shrink,$(@D)/index_bg.wasm)

$(BARE): $(call crates,core client server worker) $(call sources,bench/agent/src tests/scripted/src) | setup
	$(WITH_SMALL_CODE) worker-build --release --out-dir ../../$(@D) bench/agent
	$(call shrink,$(@D)/index_bg.wasm)

$(SCRIPTED_TS): $(wildcard tests/scripted-ts/*.ts)
$(FRAMEWORKS_AGENT): tests/frameworks/agent/index.ts tests/frameworks/script.json
$(DURABLE): tests/durable/index.ts
$(SCRIPTED_TS) $(DURABLE) $(FRAMEWORKS_AGENT): $(PACKAGE)
	esbuild $(filter %/index.ts,$^) --outfile=$@ --bundle --format=esm --conditions=workerd \
	  --external:'cloudflare:*' --loader:.wasm=copy --asset-names='[name]' --log-level=warning

$(NATIVE_CLIENT): $(call crates,core client) crates/client/examples/ask.rs | setup
	cargo build --package a2a-edge-client --features reqwest --example ask --locked
	install -d $(@D) && install $(TARGET)/debug/examples/ask $@

$(PEER): $(wildcard bench/peer/*) package-lock.json | setup
	esbuild bench/peer/worker.mjs --outfile=$@ --bundle --minify --format=esm --conditions=workerd \
	  --external:'node:*' --log-level=warning

# Its packages are installed apart from the workspace's, so that only the benchmark pays for them.
$(AGENTS_SDK): $(addprefix bench/agents-sdk/,worker.mjs package-lock.json) | setup
	cd bench/agents-sdk && npm ci --ignore-scripts --no-audit --no-fund --loglevel error
	esbuild $< --outfile=$@ --bundle --minify --keep-names --format=esm --conditions=workerd \
	  --external:'node:*' --external:'cloudflare:*' --external:path --log-level=warning

$(TRIP_PLANNER): $(call crates,core client server worker) $(call sources,examples/trip-planner/planner/src) | setup
	$(WITH_SMALL_CODE) worker-build --release --out-dir ../../../$(@D) examples/trip-planner/planner
