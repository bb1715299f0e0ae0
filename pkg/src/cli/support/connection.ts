import { readFileSync } from "node:fs";
import { connect, toAddress, type Agent, type ConnectOptions, type Credentials } from "../../index.js";
import { UsageError, type Values } from "./command.js";
import { tell } from "./output.js";

/** The options of every command that talks to an agent. */
export const CONNECTION = {
  json: { about: "Print JSON, one value a line" },
  bearer: { value: "TOKEN", about: "A bearer token. Or set A2A_BEARER" },
  "api-key": { value: "KEY", about: "An API key, sent where the card says. Or set A2A_API_KEY" },
  basic: { value: "USER:PASSWORD", about: "For HTTP Basic. Or set A2A_BASIC" },
  header: { value: '"NAME: VALUE"', short: "H", multiple: true, about: "A header for every call" },
  "trust-origin": { value: "ORIGIN", multiple: true, about: "Another origin that may receive credentials" },
  verify: { about: "Refuse a card that is not signed by a key of its own origin" },
  pin: { value: "FILE", about: "Refuse a card that is not signed by the JSON Web Key, or key set, in FILE" },
  binding: { value: "NAME", about: "JSONRPC or HTTP+JSON. By default, the card's first" },
  timeout: { value: "SECONDS", about: "The wait for a reply: 30, and an hour for a send" },
} as const;

export type ConnectionValues = Values<typeof CONNECTION>;

export function open(typed: string, values: ConnectionValues, defaults: Pick<ConnectOptions, "verify" | "onExchange"> = {}): Promise<Agent> {
  return connect(toAddress(typed), {
    auth: credentials(values),
    headers: values.header?.map((header) => split(header, "--header needs NAME: VALUE")),
    trustedOrigins: values["trust-origin"],
    verify: values.pin ? { keys: readKeys(values.pin) } : values.verify ? "required" : defaults.verify,
    binding: values.binding as ConnectOptions["binding"],
    timeoutMs: values.timeout === undefined ? undefined : seconds(values.timeout) * 1000,
    onExchange: defaults.onExchange,
    onNotice(notice) {
      if (notice.type === "retrying") tell(`Trying again. ${notice.error.message}`);
    },
  });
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

function split(text: string, complaint: string): [string, string] {
  const colon = text.indexOf(":");
  if (colon < 0) throw new UsageError(complaint);
  return [text.slice(0, colon), text.slice(colon + 1)];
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
