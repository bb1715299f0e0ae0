// Builds dist/ from src/ and from wasm-bindgen's output in src/generated/.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

process.chdir(import.meta.dirname);

// Base64 of plain wasm compresses a third worse than base64 of gzipped wasm.
for (const [directory, binary] of [["src/generated", "client_bg.wasm"], ["src/generated/grpc-web", "codec_bg.wasm"]]) {
  const gzipped = gzipSync(fs.readFileSync(join(directory, binary)), { level: 9 });
  fs.writeFileSync(join(directory, "inline.ts"), `export const gzippedWasm: string = "${gzipped.toString("base64")}";\n`);
}

// Some of the core's rules are needed before it has loaded: by saved conversations, by OAuth and by the lazy entry.
const glue = buildSync({ entryPoints: ["src/generated/client.js"], absWorkingDir: import.meta.dirname, format: "esm", bundle: true, write: false });
const core = await import(`data:text/javascript,${encodeURIComponent(glue.outputFiles[0].text)}`);
core.initSync({ module: fs.readFileSync("src/generated/client_bg.wasm") });
const [active, paused, loopback] = JSON.parse(core.sharedRules());
const list = (name, items) => `export const ${name}: readonly unknown[] = ${JSON.stringify(items)};\n`;
fs.writeFileSync("src/generated/states.ts", list("ACTIVE_STATES", active) + list("PAUSED_STATES", paused));
fs.writeFileSync("src/generated/hosts.ts", list("LOOPBACK_HOSTS", loopback));

// Built aside, so that dist/ stays whole while this runs and if it fails.
fs.mkdirSync("build", { recursive: true });
const staged = fs.mkdtempSync(join(import.meta.dirname, "build/dist-"));
try {
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, "--outDir", staged], { stdio: "inherit" });
  for (const file of ["client.js", "client.d.ts", "client_bg.wasm", "grpc-web/codec.js", "grpc-web/codec_bg.wasm", "worker"]) {
    fs.cpSync(join("src/generated", file), join(staged, "generated", file), { recursive: true });
  }
  buildSync({
    entryPoints: [join(staged, "index.js")],
    outfile: join(staged, "a2a-edge.global.js"),
    globalName: "A2A",
    bundle: true,
    minify: true,
    target: "es2022",
  });
  // The command line has Node's types, which the rest must not see, and it exports none.
  buildSync({ entryPoints: fs.globSync("src/cli/**/*.ts"), outdir: join(staged, "cli"), target: "node20", absWorkingDir: import.meta.dirname });
  fs.chmodSync(staged, 0o755);
  fs.rmSync("dist", { recursive: true, force: true });
  fs.renameSync(staged, "dist");
} finally {
  fs.rmSync(staged, { recursive: true, force: true });
}
fs.cpSync("../LICENSE", "LICENSE");
