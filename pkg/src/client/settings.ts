import { toJson } from "../boundary/json.js";
import { invalid, readFailure, type A2AError, type Failure } from "../error.js";
import type { Retry } from "../generated/client.js";

/** Stands in for the global `fetch`. It is called unbound. */
export type Fetch = (url: string, init: RequestInit) => Response | Promise<Response>;

/** Asked before each request, and again with the token that the agent `refused` with 401. */
export type TokenSource = (request: { refused: string | undefined }) => string | Promise<string>;

/** What the caller holds. The card decides which of these is sent, and where. */
export interface Credentials {
  /** For HTTP Bearer, OAuth and OpenID Connect. */
  bearer?: string | TokenSource | undefined;
  /** For the header, query parameter or cookie that the card names. */
  apiKey?: string | undefined;
  basic?: { username: string; password: string } | undefined;
  /** Secrets by the name of the card's scheme: a key, or what follows the scheme in `Authorization`. */
  schemes?: Record<string, string> | undefined;
}

/** With neither `keys` nor `keySets`, any key set on the card's own origin is trusted. */
export interface Verification {
  /** Whether a card that no trusted key signed is refused. It is, unless this is `false`. */
  required?: boolean | undefined;
  /** Pinned public keys. */
  keys?: readonly (JsonWebKey & { kid?: string })[] | undefined;
  /** The URLs of key sets that a signature's `jku` may name. */
  keySets?: readonly string[] | undefined;
}

/** One step of an HTTP exchange; its steps share an `id`. Headers set on a request are sent. */
export type Exchange = { id: number } & (
  | { type: "request"; method: string; url: string; headers: Headers; body: string }
  | { type: "response"; status: number; headers: Headers }
  | { type: "data"; bytes: Uint8Array }
  | { type: "failure"; message: string }
);

/** Something that the client handled by itself. Later versions may add types. */
export type Notice =
  /** `retryNow` ends the wait early, but never one that the agent asked for. */
  | { type: "retrying"; error: A2AError; delayMs: number; retryNow?: () => void }
  | { type: "reconnected" }
  | { type: "skippedEvent"; data: string };

/** A binding that is a download of its own. */
export interface AddedBinding {
  readonly name: "GRPC-WEB";
  /** @internal Puts the binding under a client that sends and reads JSON. */
  translate(send: Fetch): Fetch;
}

/** The credentials, binding, limits and hooks of a connection. */
export interface ConnectOptions {
  /** What the caller holds. The card decides which is sent. A string is a bearer token. */
  auth?: string | Credentials | undefined;
  /** Added to every call. Like credentials, they go only to trusted origins. */
  headers?: HeadersInit | undefined;
  /** The URIs of the card's extensions to activate. */
  extensions?: readonly string[] | undefined;
  /** Origins that may receive credentials, beside the one connected to. */
  trustedOrigins?: readonly string[] | undefined;
  /** By default, the first that the card offers. `a2a-edge/grpc-web` has one more. */
  binding?: "JSONRPC" | "HTTP+JSON" | AddedBinding | undefined;
  /** Uses only this version of A2A. By default 1.0, or 0.3 if the card offers nothing newer. */
  protocolVersion?: "1.0" | "0.3" | undefined;
  /** Where a card object came from. Relative endpoints resolve against it. */
  cardUrl?: string | URL | undefined;
  fetch?: Fetch | undefined;
  /** Aborts connecting. Later calls take their own. */
  signal?: AbortSignal | undefined;
  /** The wait for a reply or a stream's first event: 30 s, and an hour for a send. */
  timeoutMs?: number | undefined;
  /** How long a stream may be silent before the client reconnects: 45 s. */
  idleTimeoutMs?: number | undefined;
  /** How many failures in a row are tried again: 8, which spans about half a minute. */
  retries?: number | undefined;
  /** The largest reply or event that is read: 40 MiB, and 16 on Cloudflare Workers. */
  replyLimitBytes?: number | undefined;
  /** The most that a followed task may grow to: as much, unless `replyLimitBytes` is more. */
  taskLimitBytes?: number | undefined;
  /** Checks the card's signatures: `agent.signature` has the outcome. */
  verify?: "optional" | "required" | Verification | undefined;
  /** Sees each request, without its credentials, and each reply. For audit and tracing. */
  onExchange?: ((step: Exchange) => void) | undefined;
  /** For logging. */
  onNotice?: ((notice: Notice) => void) | undefined;
}

type Rule = [problem: string, holds: (value: unknown) => boolean];

const isText = (value: unknown) => typeof value === "string";
const TEXT: Rule = ["must be a string", isText];
const TEXTS: Rule = ["must be an array of strings", (value) => Array.isArray(value) && [...value].every(isText)];
const COUNT: Rule = ["must be a number, zero or more", (value) => typeof value === "number" && value >= 0];
const FUNCTION: Rule = ["must be a function", (value) => typeof value === "function"];

/** The JSON that crates/client-wasm/src/options.rs reads: each option that a rule names, unless it is unset. */
function checked(options: object, rules: Record<string, Rule>): string {
  const known: Record<string, unknown> = {};
  for (const [name, [problem, holds]] of Object.entries(rules)) {
    const value = (options as typeof known)[name] ?? undefined;
    if (value !== undefined && !holds(value)) throw invalid(name, problem);
    // `Infinity` becomes the largest count, and so means no limit.
    known[name] = typeof value === "number" ? Math.min(value, 2 ** 32 - 1) >>> 0 : value;
  }
  return toJson(known);
}

const CALL_RULES = { timeoutMs: COUNT, retries: COUNT, onNotice: FUNCTION };

/** @internal */
export function callSettings(options: object): string {
  return checked(options, { ...CALL_RULES, questionId: TEXT });
}

/** @internal The options that are data, as JSON, and those that are functions. */
export function toSettings(options: ConnectOptions) {
  const { auth, binding, verify, fetch, onNotice, onExchange } = options;
  const settings = {
    ...options,
    ...credentials(typeof auth === "string" || typeof auth === "function" ? { bearer: auth } : auth),
    ...(verify && typeof verify === "object" && verification(verify)),
    ...(isAdded(binding) && { binding: binding.name, addedBinding: binding.name }),
    headers: [...checkedHeaders(options.headers)].flat(),
  };
  const json = checked(settings, {
    ...CALL_RULES,
    idleTimeoutMs: COUNT,
    replyLimitBytes: COUNT,
    taskLimitBytes: COUNT,
    binding: TEXT,
    addedBinding: TEXT,
    protocolVersion: TEXT,
    bearer: TEXT,
    apiKey: TEXT,
    basic: TEXTS,
    schemes: TEXTS,
    headers: TEXTS,
    extensions: TEXTS,
    trustedOrigins: TEXTS,
    keys: TEXTS,
    keySets: TEXTS,
    verify: ["must be optional or required", (value) => value === "optional" || value === "required"],
    fetch: FUNCTION,
    onExchange: FUNCTION,
  });
  const hooks: Hooks = {
    fetch,
    tokenSource: settings.tokenSource,
    onNotice: relayNotices(onNotice),
    onExchange: onExchange && relayExchanges(onExchange),
  };
  return { json, hooks };
}

/** @internal */
export interface Hooks {
  fetch: Fetch | undefined;
  tokenSource: ((refused: string | undefined) => Promise<string>) | undefined;
  onNotice: unknown;
  onExchange: unknown;
}

/** @internal */
export function isAdded(binding: ConnectOptions["binding"]): binding is AddedBinding {
  return typeof binding === "object" && typeof binding?.translate === "function";
}

function credentials(held: Credentials | undefined) {
  const { bearer, apiKey, basic, schemes, ...others } = held ?? {};
  // A misspelt member, or a sign-in that was not awaited, would quietly make an anonymous caller.
  if (Object.keys(others).length > 0 || held instanceof Promise || (held && typeof held !== "object")) {
    throw invalid("auth", "must be a token, or an object with bearer, apiKey, basic or schemes");
  }
  return {
    tokenSource: typeof bearer === "function" ? async (refused: string | undefined) => bearer({ refused }) : undefined,
    bearer: typeof bearer === "function" ? undefined : bearer,
    apiKey,
    basic: basic && [basic.username, basic.password],
    schemes: schemes && Object.entries(schemes).flat(),
  };
}

function verification({ required, keys, keySets }: Verification) {
  // An empty list must not fall back to trusting the card's origin.
  if ((keys ?? keySets) && !keys?.length && !keySets?.length) {
    throw invalid("verify", "must list at least one key or key set");
  }
  const verify = required === false ? "optional" : "required";
  return { verify, keys: keys?.map((key) => JSON.stringify(key)), keySets };
}

function checkedHeaders(headers: HeadersInit | undefined): Headers {
  try {
    return new Headers(headers);
  } catch {
    // The host's message quotes the value, which may be a secret.
    throw invalid("headers", "are not valid: use printable ASCII, on one line");
  }
}

/** @internal */
export function relayNotices(onNotice: ConnectOptions["onNotice"]) {
  if (!onNotice) return undefined;
  return (type: Notice["type"], subject: string & Failure, delayMs: number, retry: Retry) => {
    if (type === "retrying") onNotice({ type, error: readFailure(subject), delayMs, retryNow: () => retry.now() });
    else onNotice(type === "skippedEvent" ? { type, data: subject } : { type });
  };
}

type Head = [headers: [string, string][], methodOrStatus: string & number, url: string, body: string];

/** Gives the headers back, with any that the hook set. */
function relayExchanges(onExchange: (step: Exchange) => void) {
  return (type: Exchange["type"], subject: string & Uint8Array & Head, id: number): Headers | undefined => {
    if (type === "data") return void onExchange({ id, type, bytes: subject });
    if (type === "failure") return void onExchange({ id, type, message: subject });
    const [fields, methodOrStatus, url, body] = subject;
    const headers = new Headers(fields);
    onExchange(
      type === "request" ? { id, type, method: methodOrStatus, url, headers, body } : { id, type, status: methodOrStatus, headers },
    );
    return headers;
  };
}
