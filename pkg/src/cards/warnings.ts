import { isPrivate } from "../client/address.js";
import type { Agent } from "../client/agent.js";
import type { AgentCard } from "../model.js";

const REQUIRED = ["name", "description", "version", "skills", "defaultInputModes", "defaultOutputModes"] as const;
const REQUIRED_OF_SKILL = ["id", "name", "description", "tags"] as const;
/** Where a 1.0 card that older clients can read too has its members for them. */
const FOR_OLDER_CLIENTS = /^(url|preferredTransport|protocolVersion|additionalInterfaces|supportsAuthenticatedExtendedCard|security|skills\[\d+\]\.security|securitySchemes\..+\.(type|in|name|scheme|bearerFormat|description|flows|openIdConnectUrl|oauth2MetadataUrl))$/;

/** What is wrong with a card that is usable all the same, as sentences for its author. */
export function cardWarnings({ card, servedCard, cardUrl }: Agent): string[] {
  const isCurrent = "supportedInterfaces" in servedCard;
  const form = isCurrent
    ? departures(servedCard, card, "")
    : ["The card has no supportedInterfaces, so it is not in 1.0 form, and clients of 1.0 alone cannot use it."];
  return [...form, ...omissions(card), ...undefinedSchemes(card), ...endpointFaults(card, cardUrl)];
}

/** Where the card as served differs from the client's reading of it. */
function* departures(served: unknown, read: unknown, path: string): Generator<string> {
  const isObject = (value: unknown) => typeof value === "object" && value !== null;
  if (isObject(served) && isObject(read) && Array.isArray(served) === Array.isArray(read)) {
    for (const [name, member] of Object.entries(served)) {
      const inner = Array.isArray(served) ? `${path}[${name}]` : `${path}${path && "."}${name}`;
      yield* departures(member, Object.hasOwn(read, name) ? Reflect.get(read, name) : undefined, inner);
    }
  } else if (read === undefined) {
    const isEmpty = isObject(served) ? Object.keys(served).length === 0 : !served;
    if (!isEmpty && !FOR_OLDER_CLIENTS.test(path)) yield `${path} is not how A2A 1.0 names a field, so other clients may ignore it.`;
  } else if (served !== read && served !== null) {
    yield `${path} is ${JSON.stringify(served)}, which A2A 1.0 writes as ${JSON.stringify(read)}.`;
  }
}

function* omissions(card: AgentCard) {
  for (const field of REQUIRED) {
    if (!card[field].length) yield `The required field ${field} is missing or empty.`;
  }
  const ids = card.skills.map(({ id }) => id);
  for (const [index, skill] of card.skills.entries()) {
    for (const field of REQUIRED_OF_SKILL) {
      if (!skill[field].length) yield `The required field skills[${index}].${field} is missing or empty.`;
    }
    if (ids.indexOf(skill.id) < index) yield `skills[${index}] has the id "${skill.id}", as an earlier skill does.`;
  }
}

function* undefinedSchemes({ securityRequirements, securitySchemes = {}, skills }: AgentCard) {
  const requirements = [securityRequirements, ...skills.map((skill) => skill.securityRequirements)].flat();
  for (const name of new Set(requirements.flatMap((requirement) => Object.keys(requirement?.schemes ?? {})))) {
    if (!Object.hasOwn(securitySchemes, name)) yield `The card requires the scheme "${name}" but does not define it.`;
  }
  for (const [name, scheme] of Object.entries(securitySchemes)) {
    const isKnown = Object.keys(Object(scheme)).some((member) => member.endsWith("SecurityScheme"));
    if (!isKnown) yield `The scheme "${name}" is of no kind that A2A defines.`;
  }
}

function* endpointFaults(card: AgentCard, cardUrl: string) {
  const isLocal = ({ host }: URL) => isPrivate(new URL(`http://${host}`)) || host.startsWith("0.0.0.0");
  for (const { url, protocolBinding, protocolVersion } of card.supportedInterfaces) {
    if (!protocolVersion) yield `The interface at ${url} has no protocolVersion.`;
    if (protocolBinding !== "JSONRPC" && protocolBinding !== "HTTP+JSON") continue;
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      yield `The interface at "${url}" needs an absolute HTTP address.`;
    } else if (isLocal(new URL(url)) && !isLocal(new URL(cardUrl))) {
      yield `The interface at ${url} names the caller's own computer.`;
    } else if (!isPrivate(new URL(url))) {
      yield `The interface at ${url} is not HTTPS, so messages and credentials travel in the clear.`;
    }
  }
}
