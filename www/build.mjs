// Builds the inspector into dist/, and the extension into extension/dist/<browser>/.
import { rmSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { manifests } from "./extension/manifests.mjs";

process.chdir(import.meta.dirname);

function bundle(outdir, entryPoints) {
  rmSync(outdir, { recursive: true, force: true });
  buildSync({
    absWorkingDir: import.meta.dirname,
    entryPoints,
    outdir,
    entryNames: "[name]",
    loader: { ".html": "copy", ".svg": "copy", ".png": "copy" },
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2023",
  });
}

const EXTENSION_FILES = ["background.ts", "panel.tsx", "panel.css", "panel.html", "icon.png"];
for (const [browser, manifest] of Object.entries(manifests)) {
  const folder = `extension/dist/${browser}`;
  bundle(folder, EXTENSION_FILES.map((file) => `extension/src/${file}`));
  writeFileSync(`${folder}/manifest.json`, JSON.stringify(manifest, null, 2));
}

const OPERATOR_FILES = ["src/operator/operator.html", "src/operator/operator.tsx", "src/styles/operator.css"];

// Last, because make takes dist/index.html to mean that all of this is built.
bundle("dist", ["src/index.html", "src/icon.svg", "src/main.tsx", "src/styles/inspector.css", ...OPERATOR_FILES]);
