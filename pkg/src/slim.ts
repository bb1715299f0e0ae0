export * from "./api.js";
export { loadWasm, type WasmSource } from "./boundary/wasm.js";
