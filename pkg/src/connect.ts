import { Agent } from "./agent.js";
import { cachingCards } from "./card-cache.js";
import { invalid, readFailure, type A2AError } from "./error.js";
import * as boundary from "./generated/client.js";
import type { AgentCard } from "./model.js";
import { onlyAnswer } from "./pending.js";
import { wasmReady } from "./wasm.js";

/** An agent's address, its card's address, or the card itself in any version's form. */
export type AgentAddress = string | URL | AgentCard;

/** Stands in for the global `fetch`. It is called unbound. */
export type Fetch = (url: string, init: RequestInit) => Response | Promise<Response>;

export interface Credentials {
  /** Sent as `Authorization: Bearer …`. */
  bearer?: string | undefined;
}

/** Something that the client handled by itself. Later versions may add types. */
export type Notice =
  | { type: "retrying"; error: A2AError; delayMs: number }
  | { type: "skippedEvent"; data: string };

export interface ConnectOptions {
  /** Credentials. A string is a bearer token. */
  auth?: string | Credentials | undefined;
  /** Added to every call. Like credentials, they go only to trusted origins. */
  headers?: HeadersInit | undefined;
  /** Origins that may receive credentials, beside the one connected to. */
  trustedOrigins?: readonly string[] | undefined;
  /** By default, the first that the card offers. */
  binding?: "JSONRPC" | "HTTP+JSON" | undefined;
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
  /** For logging. */
  onNotice?: ((notice: Notice) => void) | undefined;
}

/** Finds an agent's card, and chooses one of its interfaces. */
export async function connect(address: AgentAddress, options: ConnectOptions = {}): Promise<Agent> {
  await wasmReady();
  const { auth, onNotice } = options;
  if (typeof (options.fetch ?? fetch) !== "function") throw invalid("fetch", "must be a function");
  const isUrl = typeof address === "string" || address instanceof URL;
  const url = absolute(isUrl ? address : (options.cardUrl ?? ""));
  const card = isUrl ? undefined : JSON.stringify(address ?? null);
  let discovering = true;
  const settings = {
    ...options,
    ...(typeof auth === "string" ? { bearer: auth } : auth),
    headers: checkedHeaders(options.headers),
    // Browsers have an HTTP cache of their own.
    fetch: "location" in globalThis ? options.fetch : cachingCards(options.fetch, () => discovering),
    onNotice: onNotice && relay(onNotice),
  };
  try {
    return new Agent(await onlyAnswer(() => boundary.connect(url, card, settings), options.signal));
  } finally {
    discovering = false;
  }
}

/** On a page, a path names an agent of the same origin. */
function absolute(url: string | URL): string {
  const isPath = String(url).startsWith("/") && "location" in globalThis;
  return String(isPath ? new URL(url, location.href) : url);
}

function checkedHeaders(headers: HeadersInit | undefined): Headers {
  try {
    return new Headers(headers);
  } catch {
    // The host's message quotes the value, which may be a secret.
    throw invalid("headers", "are not valid: use printable ASCII, on one line");
  }
}

function relay(onNotice: (notice: Notice) => void) {
  return (type: Notice["type"], subject: string, delayMs: number) =>
    onNotice(
      type === "retrying"
        ? { type, error: readFailure(subject), delayMs }
        : { type, data: subject },
    );
}
