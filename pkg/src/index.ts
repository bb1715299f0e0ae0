// The default entry carries the binary inside it, so bundlers need no plugin.
import { unpackInline } from "./base64.js";
import { gzippedWasm } from "./generated/inline.js";
import { setDefaultWasm } from "./wasm.js";

setDefaultWasm(() => unpackInline(gzippedWasm));

export * from "./api.js";
