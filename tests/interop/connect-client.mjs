// Connect's gRPC-Web client behind the interface of clients.mjs. It knows A2A only from the
// official a2a.proto, as the Python SDK compiled it.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { createFileRegistry, fromBinary, fromJson, toJson } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { createClient } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";
import { tool } from "./peers.mjs";
import { GRPC_WEB } from "./scenarios.mjs";

export function startConnectClient() {
  const descriptors = execFileSync(tool("python/bin/python"), [join(import.meta.dirname, "descriptors.py")]);
  const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, descriptors));
  const service = registry.getService("lf.a2a.v1.A2AService");

  /** The gRPC code becomes `status`, and the details are read. */
  function described(error) {
    const detail = (name) => error.findDetails?.(registry.getMessage(`google.rpc.${name}`))[0];
    const { reason, domain } = detail("ErrorInfo") ?? {};
    const field = detail("BadRequest")?.fieldViolations[0].field;
    return Object.assign(error, { status: error.code, code: reason, domain, field });
  }

  async function connect({ url, bearer, ...options }) {
    const headers = { "A2A-Version": "1.0", ...(bearer && { Authorization: `Bearer ${bearer}` }), ...options.headers };
    const card = await (await fetch(`${url}/.well-known/agent-card.json`, { headers: { "A2A-Version": "1.0" } })).json();
    const baseUrl = card.supportedInterfaces.find((offer) => offer.protocolBinding === GRPC_WEB).url;
    const client = createClient(service, createGrpcWebTransport({ baseUrl }));
    async function* stream(operation, params) {
      const { input, output, localName, methodKind } = service.methods.find(({ name }) => name === operation);
      const answer = client[localName](fromJson(input, JSON.parse(JSON.stringify(params))), { ...options, headers });
      try {
        for await (const message of methodKind === "unary" ? [answer] : answer) yield toJson(output, message);
      } catch (error) {
        throw described(error);
      }
    }
    return { card, stream, call: async (operation, params) => (await stream(operation, params).next()).value };
  }
  return { connect };
}
