import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { root } from "./workerd.mjs";

export const gzipped = (content) => gzipSync(content, { level: 9 }).length;

/** The module `contents` with its imports, minified for a browser. */
export function bundle(contents, format = "esm") {
  const stdin = { contents, resolveDir: root };
  return buildSync({ stdin, format, bundle: true, minify: true, write: false }).outputFiles[0].text;
}

/** What a page downloads before its first call, gzipped. */
export function clientBytes() {
  const wasm = readFileSync(fileURLToPath(import.meta.resolve("a2a-edge/client.wasm")));
  return gzipped(bundle('export { connect, loadWasm } from "a2a-edge/slim";')) + gzipped(wasm);
}

/** The same with the binary inside the script. */
export const defaultEntryBytes = () => gzipped(bundle('export { connect } from "a2a-edge";'));

/** All of `a2a-edge/lazy` that a page loads before its first `connect`, gzipped. */
export function lazyEntryBytes() {
  const stdin = { contents: 'export * from "a2a-edge/lazy";', resolveDir: root };
  const options = { format: "esm", bundle: true, splitting: true, minify: true, write: false, metafile: true };
  const { outputFiles, metafile } = buildSync({ stdin, outdir: "unwritten", absWorkingDir: root, ...options });
  const eager = new Set(["unwritten/stdin.js"]);
  for (const name of eager) {
    for (const { path, kind } of metafile.outputs[name].imports) if (kind === "import-statement") eager.add(path);
  }
  const files = [...eager].map((name) => outputFiles.find(({ path }) => path === join(root, name)));
  return files.reduce((sum, file) => sum + gzipped(file.contents), 0);
}

/** A built Worker's script and binary, gzipped. */
export function workerBytes(worker) {
  const files = globSync(join(root, "build", worker, "*.{js,wasm}"));
  if (files.length === 0) throw new Error(`build/${worker} has not been built`);
  return files.reduce((sum, path) => sum + gzipped(readFileSync(path)), 0);
}

/** The scripted agent alone on `a2a-edge/worker`, minified and gzipped. */
export function typescriptWorkerBytes() {
  const contents = `import { defineAgent } from "a2a-edge/worker";
    import { scripted } from "./tests/scripted-ts/scripted.ts";
    export default defineAgent(scripted);`;
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir: root },
    loader: { ".wasm": "copy" },
    external: ["cloudflare:*"],
    outdir: "unwritten",
    format: "esm",
    bundle: true,
    minify: true,
    write: false,
  });
  return outputFiles.reduce((sum, file) => sum + gzipped(file.contents), 0);
}
