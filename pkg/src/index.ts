// The default entry carries the binary inside it, so bundlers need no plugin.
import { fromBase64 } from "./base64.js";
import { gzippedWasm } from "./generated/inline.js";
import { setDefaultWasm } from "./wasm.js";

setDefaultWasm(() => {
  const gzipped = new Blob([fromBase64(gzippedWasm)]).stream();
  return new Response(gzipped.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
});

export * from "./api.js";
