import { A2AError } from "../error.js";
import instantiate from "../generated/client.js";

/** Where `a2a-edge/client.wasm` is: its address, a response, its bytes or the compiled module. */
export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

type Supplier = () => WasmSource | Promise<WasmSource>;

let supply: Supplier | undefined;
let loading: Promise<void> | undefined;

/** @internal */
export function setDefaultWasm(supplier: Supplier): void {
  supply ??= supplier;
}

/** Starts loading the binary. Later calls wait for it, so there is no need to await this. */
export function loadWasm(source: WasmSource | Promise<WasmSource>): Promise<void> {
  supply = () => source;
  return wasmReady();
}

/** @internal */
export function wasmReady(): Promise<void> {
  if (!loading) {
    loading = load();
    // A failed download can be tried again.
    loading.catch(() => (loading = undefined));
  }
  return loading;
}

async function load(): Promise<void> {
  if (!supply) {
    const advice = "a2a-edge/slim needs loadWasm() with the address of a2a-edge/client.wasm first";
    throw new A2AError("WASM_UNAVAILABLE", advice);
  }
  try {
    await instantiate({ module_or_path: await supply() });
  } catch (cause) {
    const advice = /content.security|CSP|unsafe-eval/i.test(String(cause))
      ? "The content security policy blocks WebAssembly: add 'wasm-unsafe-eval' to its script-src"
      : `The client's WebAssembly did not load: ${String(cause)}`;
    throw new A2AError("WASM_UNAVAILABLE", advice, { cause });
  }
}
