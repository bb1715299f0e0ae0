import type { AgentCard, SecurityScheme } from "a2a-edge";
import { offersOf, type Offer } from "a2a-edge/oauth";
import type { Credential, Slot } from "./credential";

/** One secret that the user types. `scheme` is unset where the card names none. */
export interface Input {
  kind: "token" | "key" | "password";
  label: string;
  slot: Slot;
  scheme?: string;
}

/** One way to meet the card: secrets to type, and perhaps a provider to sign in at. */
export interface Method {
  label: string;
  inputs: Input[];
  offer?: Offer;
}

const AUTHORIZATION: Slot = { place: "header", name: "Authorization" };
const TOKEN: Input = { kind: "token", label: "Bearer token", slot: AUTHORIZATION };
const PASSWORD: Input = { kind: "password", label: "User name and password", slot: AUTHORIZATION };

/** A page can set no cookie for another site, and choose no certificate. */
function inputFor(scheme: string, definition: SecurityScheme | undefined): Input | undefined {
  const { apiKeySecurityScheme: key, httpAuthSecurityScheme: http } = definition ?? {};
  if (key && key.location !== "cookie") {
    return { kind: "key", label: `API key in ${key.name}`, slot: { place: key.location, name: key.name }, scheme };
  }
  if (definition?.oauth2SecurityScheme || definition?.openIdConnectSecurityScheme) {
    return { ...TOKEN, label: "OAuth access token, pasted", scheme };
  }
  const known = { bearer: TOKEN, basic: PASSWORD }[http?.scheme.toLowerCase() ?? ""];
  return known?.kind && { ...known, scheme };
}

function methodsFor(inputs: Input[], offers: Offer[]): Method[] {
  const labelled = (labels: string[]) => labels.join(" and ");
  const typed = { label: labelled(inputs.map(({ label }) => label)), inputs };
  const offer = offers.find(({ scheme }) => inputs.some((input) => input.scheme === scheme));
  if (!offer) return [typed];
  const others = inputs.filter(({ scheme }) => scheme !== offer.scheme);
  const label = labelled([`Sign in at ${offer.origins.join(" and ")}`, ...others.map(({ label }) => label)]);
  return [{ label, inputs: others, offer }, typed];
}

/** The card's requirements as forms, and the names of schemes that have none. A card may itself need a token. */
export function methodsOf(card: AgentCard | undefined) {
  const schemes = card?.securitySchemes ?? {};
  const names = Object.keys(schemes);
  const choices = card?.securityRequirements?.map((each) => Object.keys(each.schemes)) ?? names.map((name) => [name]);
  const offers = card ? offersOf(card).filter(({ flows }) => flows.includes("authorizationCode")) : [];
  const methods = choices.flatMap((choice) => {
    const inputs = choice.flatMap((name) => inputFor(name, schemes[name]) ?? []);
    return inputs.length > 0 && inputs.length === choice.length ? methodsFor(inputs, offers) : [];
  });
  return {
    methods: methods.length > 0 ? methods : [TOKEN, PASSWORD].flatMap((input) => methodsFor([input], [])),
    unsupported: names.filter((name) => !inputFor(name, schemes[name])),
  };
}

/** The form has `secret-N`, and for a password `user-N`, for each input. */
export function credentialFrom({ inputs, offer }: Method, form: FormData): Credential {
  const secrets: Credential["secrets"] = {};
  for (const [index, { kind, scheme }] of inputs.entries()) {
    const secret = String(form.get(`secret-${index}`));
    if (kind === "password") secrets.basic = { username: String(form.get(`user-${index}`)), password: secret };
    else if (kind === "token") secrets.bearer = secret.trim().replace(/^bearer\s+/i, "");
    else secrets.schemes = { ...secrets.schemes, [scheme ?? ""]: secret };
  }
  return { secrets, slots: [...inputs.map(({ slot }) => slot), ...(offer ? [AUTHORIZATION] : [])] };
}
