import { unpackInline } from "../boundary/base64.js";
import { gzippedWasm } from "../generated/grpc-web/inline.js";
import type { AddedBinding } from "../client/settings.js";
import { bindingFrom } from "./binding.js";

/** `connect(url, { binding: grpcWeb })` calls the agent's gRPC service over gRPC-Web. */
export const grpcWeb: AddedBinding = bindingFrom(() => unpackInline(gzippedWasm));
