// Workers may not compile wasm at run time, so the binary is a module of the bundle.
// @ts-expect-error The host compiles it, and the default export is a WebAssembly.Module.
import compiled from "../generated/grpc-web/codec_bg.wasm";
import type { AddedBinding } from "../client/settings.js";
import { bindingFrom } from "./binding.js";

export const grpcWeb: AddedBinding = bindingFrom(() => compiled);
