import { cardWarnings, type Agent } from "a2a-edge";
import { foreignOrigin } from "../address";
import { connection } from "./connection";
import { signatureWarnings } from "./Signature";

/** What a person should know about a card that is usable all the same. */
export function warningsAbout(agent: Agent, address: string): string[] {
  const active = connection.value.extensions ?? [];
  const missing = agent.card.capabilities.extensions?.filter(({ uri, required }) => required && !active.includes(uri)) ?? [];
  const elsewhere = foreignOrigin(agent.interface.url, address);
  return [
    ...signatureWarnings(agent.signature),
    ...cardWarnings(agent),
    ...missing.map(({ uri }) => `The agent requires the extension ${uri}. Tick it below to activate it.`),
    ...(elsewhere ? [`Messages go to ${elsewhere}, not to the address you entered.`] : []),
  ];
}
