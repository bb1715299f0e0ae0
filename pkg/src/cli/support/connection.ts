import { readFileSync } from "node:fs";
import { connect, toAddress, type Agent, type AgentCard, type ConnectOptions, type Credentials } from "../../index.js";
import { signInAsClient, signInWithDeviceCode, type Session, type SignInOptions } from "../../oauth/index.js";
import { UsageError, type Values } from "./command.js";
import { tell } from "./output.js";

/** The options of every command that talks to an agent. */
export const CONNECTION = {
  json: { about: "Print JSON, one value a line" },
  bearer: { value: "TOKEN", about: "A bearer token. Or set A2A_BEARER" },
  "api-key": { value: "KEY", about: "An API key, sent where the card says. Or set A2A_API_KEY" },
  basic: { value: "USER:PASSWORD", about: "For HTTP Basic. Or set A2A_BASIC" },
  provider: { value: "ORIGIN", multiple: true, about: "Sign in by OAuth at this provider, which the card must name" },
  "client-id": { value: "ID", about: "With A2A_CLIENT_SECRET set, client credentials. Without, a device code" },
  "client-auth": { value: "METHOD", about: "How that secret is sent: client_secret_basic or client_secret_post" },
  "oauth-parameter": { value: "NAME=VALUE", multiple: true, about: "For the provider, such as scope or resource" },
  header: { value: '"NAME: VALUE"', short: "H", multiple: true, about: "A header for every call" },
  "trust-origin": { value: "ORIGIN", multiple: true, about: "Another origin that may receive credentials" },
  extension: { value: "URI", multiple: true, about: "Activate one of the card's extensions" },
  verify: { about: "Refuse a card that is not signed by a key of its own origin" },
  pin: { value: "FILE", about: "Refuse a card that is not signed by the JSON Web Key, or key set, in FILE" },
  binding: { value: "NAME", about: "JSONRPC, HTTP+JSON or GRPC-WEB. By default, the card's first" },
  protocol: { value: "VERSION", about: "Speak only A2A 1.0, or only 0.3" },
  timeout: { value: "SECONDS", about: "The wait for a reply: 30, and an hour for a send" },
} as const;

export type ConnectionValues = Values<typeof CONNECTION>;

/** A command may connect more than once, and signs in once. */
let session: Promise<Session> | undefined;

export async function open(typed: string, values: ConnectionValues, defaults: Pick<ConnectOptions, "verify" | "onExchange"> = {}): Promise<Agent> {
  const address = toAddress(typed);
  const auth = credentials(values);
  const options: ConnectOptions = {
    auth,
    headers: values.header?.map((header) => split(header, "--header needs NAME: VALUE")),
    extensions: values.extension,
    trustedOrigins: values["trust-origin"],
    verify: values.pin ? { keys: readKeys(values.pin) } : values.verify ? "required" : defaults.verify,
    binding: await bindingNamed(values.binding),
    protocolVersion: values.protocol as ConnectOptions["protocolVersion"],
    timeoutMs: values.timeout === undefined ? undefined : seconds(values.timeout) * 1000,
    onExchange: defaults.onExchange,
    onNotice(notice) {
      if (notice.type === "retrying") tell(`Trying again. ${notice.error.message}`);
    },
  };
  const agent = await connect(address, options);
  if (!values.provider && !values["client-id"]) return agent;
  const { bearer } = await (session ??= signIn(agent.card, values));
  return connect(address, { ...options, auth: { ...auth, bearer } });
}

async function bindingNamed(name: string | undefined): Promise<ConnectOptions["binding"]> {
  if (/^grpc[-_]?web$/i.test(name ?? "")) return (await import("../../grpc-web/index.js")).grpcWeb;
  return name as ConnectOptions["binding"];
}

function signIn(card: AgentCard, values: ConnectionValues): Promise<Session> {
  const { provider, "client-id": clientId } = values;
  if (!provider || !clientId) throw new UsageError("--provider and --client-id go together");
  const pairs = values["oauth-parameter"]?.map((pair) => split(pair, "--oauth-parameter needs NAME=VALUE", "=")) ?? [];
  const options = { provider: provider.map(toAddress), clientId, parameters: Object.fromEntries(pairs) };
  const clientAuth = values["client-auth"] as SignInOptions["clientAuth"];
  const clientSecret = process.env.A2A_CLIENT_SECRET;
  if (clientSecret) return signInAsClient(card, { ...options, clientSecret, clientAuth });
  return signInWithDeviceCode(card, { ...options, onCode: ({ code, url }) => tell(`To sign in, enter ${code} at ${url}`) });
}

export function hasCredentials(values: ConnectionValues): boolean {
  return Object.values(credentials(values)).some(Boolean) || Boolean(values.provider);
}

function credentials(values: ConnectionValues): Credentials {
  const { A2A_BEARER, A2A_API_KEY, A2A_BASIC } = process.env;
  const basic = values.basic ?? (A2A_BASIC || undefined);
  const [username, password] = basic === undefined ? [] : split(basic, "--basic needs USER:PASSWORD");
  return {
    bearer: values.bearer ?? (A2A_BEARER || undefined),
    apiKey: values["api-key"] ?? (A2A_API_KEY || undefined),
    basic: username === undefined ? undefined : { username, password: password ?? "" },
  };
}

function split(text: string, complaint: string, mark = ":"): [string, string] {
  const at = text.indexOf(mark);
  if (at < 0) throw new UsageError(complaint);
  return [text.slice(0, at), text.slice(at + 1)];
}

function seconds(text: string): number {
  if (!(Number(text) > 0)) throw new UsageError(`--timeout needs a number of seconds, and "${text}" is not one`);
  return Number(text);
}

function readKeys(path: string): JsonWebKey[] {
  try {
    const json = JSON.parse(new TextDecoder().decode(readFileSync(path)));
    const keys: JsonWebKey[] = json.keys ?? [json];
    if (!keys.every(({ kty }) => kty)) throw new Error("a key has no kty");
    return keys;
  } catch (error) {
    throw new UsageError(`${path} is not a JSON Web Key or key set: ${(error as Error).message}`);
  }
}
