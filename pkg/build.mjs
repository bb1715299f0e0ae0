// Builds dist/ from src/ and from wasm-bindgen's output in src/generated/.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { embedWasm } from "./embed.mjs";

process.chdir(import.meta.dirname);

await embedWasm(join(import.meta.dirname, "src/generated"), { level: 9 });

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
