// Workers may not compile wasm at run time, so the binary is a module of the bundle.
// @ts-expect-error The host compiles it, and the default export is a WebAssembly.Module.
import compiled from "./generated/client_bg.wasm";
import { setDefaultWasm } from "./boundary/wasm.js";

setDefaultWasm(() => compiled);

export * from "./api.js";
