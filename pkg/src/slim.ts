export * from "./api.js";
export { loadWasm, type WasmSource } from "./wasm.js";
