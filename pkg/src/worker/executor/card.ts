import * as sdk from "@a2a-js/sdk";
import type { AgentCard } from "../../model.js";
import type { AgentDefinition, Card } from "../definition.js";

type Settings = Pick<AgentDefinition, "card" | "extensions" | "streaming" | "pushNotifications">;

/** What a card of the SDK's comes to. Its addresses and signatures were those of another server. */
export function settingsOf(card: Card | sdk.AgentCard, hasAuth: boolean): Settings {
  if (!(card && "supportedInterfaces" in card)) return { card };
  const whole = sdk.AgentCard.toJSON(card) as Partial<AgentCard> & Pick<AgentCard, "name" | "description">;
  const { name, description, version, provider, documentationUrl, iconUrl, defaultInputModes, defaultOutputModes } = whole;
  const { skills = [], capabilities: { extensions, streaming = false, pushNotifications = false } = {} } = whole;
  const requirements = [whole, ...skills].flatMap((each) => each.securityRequirements ?? []);
  if (!hasAuth && (whole.securitySchemes || requirements.length > 0)) {
    throw new TypeError("The card asks for credentials, and nothing would check them. Set auth, from which the card's schemes are made");
  }
  const ours = skills.map(({ securityRequirements, ...skill }) => {
    if (securityRequirements) throw new TypeError(`The skill ${skill.id} has securityRequirements. Write the card as defineAgent takes it, with the skill's scopes`);
    return skill;
  });
  const described = { name, description, version, provider, documentationUrl, iconUrl, defaultInputModes, defaultOutputModes };
  return { card: { ...described, skills: ours }, extensions, streaming, pushNotifications };
}
