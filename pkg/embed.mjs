import * as fs from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

/** Adds to wasm-bindgen's output in `generated` the modules that are made from it. `level` is gzip's. */
export async function embedWasm(generated, { level }) {
  // Base64 of plain wasm compresses a third worse than base64 of gzipped wasm.
  for (const [directory, binary] of [[generated, "client_bg.wasm"], [join(generated, "grpc-web"), "codec_bg.wasm"]]) {
    const wasm = fs.readFileSync(join(directory, binary));
    const gzipped = level === 9 && directory === generated ? await smallestGzip(wasm) : gzipSync(wasm, { level });
    fs.writeFileSync(join(directory, "inline.ts"), `export const gzippedWasm: string = "${gzipped.toString("base64")}";\n`);
  }

  // Some of the core's rules are needed before it has loaded: by saved conversations, by OAuth and by the lazy entry.
  const glue = buildSync({ entryPoints: ["client.js"], absWorkingDir: generated, format: "esm", bundle: true, write: false });
  const core = await import(`data:text/javascript,${encodeURIComponent(glue.outputFiles[0].text)}`);
  core.initSync({ module: fs.readFileSync(join(generated, "client_bg.wasm")) });
  const [active, paused, loopback] = core.sharedRules();
  const list = (name, items) => `export const ${name}: readonly unknown[] = ${JSON.stringify(items)};\n`;
  fs.writeFileSync(join(generated, "states.ts"), list("ACTIVE_STATES", active) + list("PAUSED_STATES", paused));
  fs.writeFileSync(join(generated, "hosts.ts"), list("LOOPBACK_HOSTS", loopback));
}

/** Zopfli writes ordinary gzip, 5% smaller than zlib's best, in a few seconds. */
async function smallestGzip(bytes) {
  const { gzipAsync } = await import("@gfx/zopfli");
  return Buffer.from(await gzipAsync(bytes, { numiterations: 1 }));
}
