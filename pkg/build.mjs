// Builds dist/ from src/ and from wasm-bindgen's output in src/generated/.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

process.chdir(import.meta.dirname);

// Base64 of plain wasm compresses a third worse than base64 of gzipped wasm.
const gzipped = gzipSync(readFileSync("src/generated/client_bg.wasm"), { level: 9 });
writeFileSync(
  "src/generated/inline.ts",
  `export const gzippedWasm: string = "${gzipped.toString("base64")}";\n`,
);

rmSync("dist", { recursive: true, force: true });
const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
execFileSync(process.execPath, [tsc], { stdio: "inherit" });
for (const file of ["client.js", "client.d.ts", "client_bg.wasm"]) {
  cpSync(`src/generated/${file}`, `dist/generated/${file}`);
}

buildSync({
  absWorkingDir: import.meta.dirname,
  entryPoints: ["dist/index.js"],
  outfile: "dist/a2a-edge.global.js",
  globalName: "A2A",
  bundle: true,
  minify: true,
  target: "es2022",
});
