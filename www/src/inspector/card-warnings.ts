import type { Agent, AgentCard } from "a2a-edge";
import { foreignOrigin } from "../address";

const REQUIRED = ["name", "description", "version", "skills", "defaultInputModes", "defaultOutputModes"] as const;
const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

function* omissions(card: AgentCard) {
  for (const field of REQUIRED) {
    if (!card[field].length) yield `The required field ${field} is missing or empty.`;
  }
  for (const { url, protocolVersion } of card.supportedInterfaces) {
    if (!protocolVersion) yield `The interface at ${url} has no protocolVersion.`;
  }
  for (const [id, skills] of Map.groupBy(card.skills, (skill) => skill.id)) {
    if (skills.length > 1) yield `${skills.length} skills share the id "${id}".`;
  }
}

function* demands(card: AgentCard) {
  const required = (card.securityRequirements ?? []).flatMap(({ schemes }) => Object.keys(schemes ?? {}));
  for (const name of new Set(required)) {
    if (!card.securitySchemes?.[name]) yield `The card requires the scheme "${name}" but does not define it.`;
  }
  for (const { uri, required } of card.capabilities.extensions ?? []) {
    if (required) yield `The agent requires the extension ${uri}, which the inspector does not activate.`;
  }
}

function* exposures(endpoint: string, address: string) {
  const { protocol, hostname } = new URL(endpoint);
  if (protocol === "http:" && !LOOPBACK.includes(hostname)) {
    yield "The endpoint is not HTTPS, so messages and credentials travel in the clear.";
  }
  const elsewhere = foreignOrigin(endpoint, address);
  if (elsewhere) yield `Messages go to ${elsewhere}, not to the address you entered.`;
}

/** What a person should know about a card that is usable all the same. */
export function warningsAbout(agent: Agent, address: string): string[] {
  return [...omissions(agent.card), ...demands(agent.card), ...exposures(agent.interface.url, address)];
}
