import type { Agent, AgentCard, CardSignature } from "../../index.js";
import { command, table } from "../support/command.js";
import { CONNECTION, open } from "../support/connection.js";
import { EXIT } from "../support/exit.js";
import { print, printJson } from "../support/output.js";

export default command({
  usage: "card URL",
  summary: "Show an agent's card, in 1.0 form",
  operands: [1, 1],
  options: { extended: { about: "Show the card for authenticated callers" }, ...CONNECTION },
  async run([url = ""], values) {
    const agent = await open(url, values, { verify: "optional" });
    const card = values.extended ? await agent.getExtendedCard() : agent.card;
    if (values.json) printJson(card);
    else print(describe(card, values.extended ? undefined : agent));
    return EXIT.success;
  },
});

function describe(card: AgentCard, checked: Agent | undefined): string {
  const { streaming, pushNotifications, extendedAgentCard, extensions = [] } = card.capabilities;
  const offers = [streaming && "streaming", pushNotifications && "push notifications", extendedAgentCard && "extended card"];
  const facts: [string, string][] = [
    ...card.supportedInterfaces.map(({ protocolBinding, protocolVersion, url }): [string, string] => [
      "Interface",
      `${protocolBinding} ${protocolVersion} at ${url}`,
    ]),
    ["Offers", offers.filter(Boolean).join(", ")],
    ...extensions.map(({ uri, required }): [string, string] => ["Extension", required ? `${uri} (required)` : uri]),
    ["Takes", card.defaultInputModes.join(", ")],
    ["Gives", card.defaultOutputModes.join(", ")],
    ["Credentials", describeCredentials(card)],
    ["Signature", checked ? describeSignature(checked.signature) : ""],
  ];
  const skills = card.skills.map(({ id, description }) => [id, description] as const);
  const sections = [`${card.name} ${card.version}\n${card.description}`, table(facts.filter(([, text]) => text))];
  return [...sections, ...(skills.length > 0 ? [`Skills\n${table(skills)}`] : [])].join("\n\n");
}

function describeCredentials(card: AgentCard): string {
  const needsOf = ({ securityRequirements = [] }: Pick<AgentCard, "securityRequirements">) =>
    securityRequirements.map(({ schemes }) => Object.keys(schemes).join(" and ") || "nothing").join(", or ");
  const skills = card.skills.filter(needsOf).map((skill) => `${needsOf(skill)} for the skill ${skill.id}`);
  return [needsOf(card), ...skills].filter(Boolean).join("; ") || "none";
}

function describeSignature(signature: CardSignature): string {
  if (signature.status === "invalid") return `invalid: ${signature.reason}`;
  if (signature.status !== "verified") return signature.status;
  const gaps = signature.uncovered.length > 0 ? `, but for ${signature.uncovered.join(", ")}` : "";
  return `verified, by the key "${signature.keyId}"${gaps}`;
}
