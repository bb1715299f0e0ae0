import { cardWarnings, type Agent } from "a2a-edge";
import type { Connection } from "../state/connection";
import { signatureWarnings } from "./Signature";

const PLAIN_GRPC = "A browser cannot speak gRPC. This page uses gRPC-Web, which works only if the endpoint, or a proxy in front of it, takes that.";

/** What a person should know about a card that is usable all the same. */
export function warningsAbout(found: Agent, { agent, foreignOrigin }: Connection, activeExtensions: string[]): string[] {
  const missing = found.card.capabilities.extensions?.filter(({ uri, required }) => required && !activeExtensions.includes(uri)) ?? [];
  return [
    ...signatureWarnings(found.signature),
    ...cardWarnings(found),
    ...missing.map(({ uri }) => `The agent requires the extension ${uri}. Tick it below to activate it.`),
    ...(foreignOrigin ? [`Messages go to ${foreignOrigin}, not to the address you entered.`] : []),
    ...(agent?.interface.protocolBinding.toUpperCase() === "GRPC" ? [PLAIN_GRPC] : []),
  ];
}
