import { join } from "node:path";
import { buildSync } from "esbuild";
import { root } from "./workerd.mjs";

/** Bundles a Worker that imports a2a-edge into `build/<folder>`, and gives the files that went into it. */
export function bundleWorker(entry, folder) {
  const { metafile } = buildSync({
    entryPoints: [join(root, entry)],
    outfile: join(root, "build", folder, "index.js"),
    bundle: true,
    format: "esm",
    conditions: ["workerd"],
    external: ["cloudflare:*"],
    loader: { ".wasm": "copy" },
    assetNames: "[name]",
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}
