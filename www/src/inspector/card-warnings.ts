import { cardWarnings, type Agent } from "a2a-edge";
import { foreignOrigin } from "../address";
import { signatureWarnings } from "./Signature";

/** What a person should know about a card that is usable all the same. */
export function warningsAbout(agent: Agent, address: string): string[] {
  const required = agent.card.capabilities.extensions?.filter(({ required }) => required) ?? [];
  const elsewhere = foreignOrigin(agent.interface.url, address);
  return [
    ...signatureWarnings(agent.signature),
    ...cardWarnings(agent),
    ...required.map(({ uri }) => `The agent requires the extension ${uri}, which the inspector does not activate.`),
    ...(elsewhere ? [`Messages go to ${elsewhere}, not to the address you entered.`] : []),
  ];
}
