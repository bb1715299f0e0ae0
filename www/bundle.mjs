import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "esbuild";

const INSPECTOR_FILES = ["src/index.html", "src/icon.svg", "src/main.tsx", "src/styles/inspector.css"];
const OPERATOR_FILES = ["src/operator/operator.html", "src/operator/operator.tsx", "src/styles/operator.css"];

/** Replaces `outdir` with the bundles of `entryPoints`. Paths start from this folder, and `options` are esbuild's. */
export async function bundle(outdir, entryPoints, options) {
  rmSync(resolve(import.meta.dirname, outdir), { recursive: true, force: true });
  await build({
    absWorkingDir: import.meta.dirname,
    entryPoints,
    outdir,
    entryNames: "[name]",
    loader: { ".html": "copy", ".svg": "copy", ".png": "copy" },
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2023",
    ...options,
  });
}

export const bundleInspector = (outdir, options) => bundle(outdir, [...INSPECTOR_FILES, ...OPERATOR_FILES], options);
