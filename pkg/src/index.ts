// The default entry carries the binary inside it, so bundlers need no plugin.
import { unpackInline } from "./boundary/base64.js";
import { gzippedWasm } from "./generated/inline.js";
import { setDefaultWasm } from "./boundary/wasm.js";

setDefaultWasm(() => unpackInline(gzippedWasm));

export * from "./api.js";
