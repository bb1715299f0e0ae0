// Builds the inspector into dist/, and the extension into extension/dist/<browser>/.
import { writeFileSync } from "node:fs";
import { bundle, bundleInspector } from "./bundle.mjs";
import { manifests } from "./extension/manifests.mjs";

process.chdir(import.meta.dirname);

const EXTENSION_FILES = ["background.ts", "panel.tsx", "panel.css", "panel.html", "icon.png"];
for (const [browser, manifest] of Object.entries(manifests)) {
  const folder = `extension/dist/${browser}`;
  await bundle(folder, EXTENSION_FILES.map((file) => `extension/src/${file}`));
  writeFileSync(`${folder}/manifest.json`, JSON.stringify(manifest, null, 2));
}

// Last, because make takes dist/index.html to mean that all of this is built.
await bundleInspector("dist");
