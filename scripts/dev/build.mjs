// Builds what `make dev` serves into build/dev, as fast as it can be done: without optimising, without
// worker-build, and without the parts of the npm package that the page does not use.
import * as fs from "node:fs";
import { basename, join, resolve } from "node:path";
import { run, say, together } from "./progress.mjs";

process.chdir(join(import.meta.dirname, "../.."));

const OUT = resolve("build/dev");
const AGENT = join(OUT, "agent");
/** A copy of pkg/src, so that the optimised wasm in the real one is left alone. */
const SOURCES = join(OUT, "package");
const GENERATED = join(SOURCES, "generated");
const TRIPLE = "wasm32-unknown-unknown";
const COMPILED = join(process.env.CARGO_TARGET_DIR || "target", TRIPLE, "quick");

const FOR_BROWSERS = ["--target", "web", "--omit-default-module-path", "--remove-name-section"];
const FOR_WORKERS = ["--target", "module", "--experimental-reset-state-function", "--force-enable-abort-handler"];
const MODULES = [
  { crate: "a2a-edge-agent", directory: AGENT, name: "index", options: FOR_WORKERS },
  { crate: "a2a-edge-client-wasm", directory: GENERATED, name: "client", options: FOR_BROWSERS },
  { crate: "a2a-edge-grpc-web-wasm", directory: join(GENERATED, "grpc-web"), name: "codec", options: FOR_BROWSERS },
];

const changedAt = (file) => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

async function generateBindings({ crate, directory, name, options }) {
  const input = join(COMPILED, `${crate.replaceAll("-", "_")}.wasm`);
  if (changedAt(join(directory, `${name}.js`)) > changedAt(input)) return;
  await run(`writing the bindings of ${crate}`, "wasm-bindgen", input, "--no-typescript", "--out-dir", directory, "--out-name", name, ...options);
}

function addEntryPoint() {
  // Wrangler gives a compiled module to a plain import.
  const bindings = join(AGENT, "index.js");
  fs.writeFileSync(bindings, fs.readFileSync(bindings, "utf8").replace("import source ", "import "));
  fs.copyFileSync("scripts/dev/entry.js", join(AGENT, "entry.js"));
}

async function bundlePage() {
  // These need npm's packages, which a first run has only just installed.
  const { embedWasm } = await import("../../pkg/embed.mjs");
  const { bundleInspector } = await import("../../www/bundle.mjs");
  fs.cpSync("pkg/src", SOURCES, { recursive: true, filter: (path) => basename(path) !== "generated" });
  await embedWasm(GENERATED, { level: 1 });
  const { exports } = JSON.parse(fs.readFileSync("pkg/package.json", "utf8"));
  const sourceOf = (entry) => (entry.default ?? entry).replace("./dist", SOURCES).replace(/js$/, "ts");
  const alias = Object.fromEntries(Object.entries(exports).map(([path, entry]) => [path.replace(".", "a2a-edge"), sourceOf(entry)]));
  await bundleInspector(join(OUT, "www"), { alias, minify: false });
}

try {
  say("building the agent and its page; the first build takes a few minutes");
  const packages = MODULES.flatMap(({ crate }) => ["--package", crate]);
  await together(
    run("compiling the agent and the client", "cargo", "build", "--profile", "quick", "--target", TRIPLE, ...packages),
    run("compiling wasm-bindgen", "scripts/setup.sh", "wasm-bindgen"),
    run("installing npm packages", "scripts/setup.sh", "npm"),
  );
  await together(...MODULES.map(generateBindings));
  addEntryPoint();
  await bundlePage();
  say("built");
} catch (error) {
  say(error.message);
  process.exitCode = 1;
}
