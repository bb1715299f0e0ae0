import { Agent } from "./agent.js";
import { A2AError } from "./error.js";
import * as boundary from "./generated/client.js";
import { onlyAnswer } from "./pending.js";
import { wasmReady } from "./wasm.js";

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
  /** Stands in for the global `fetch`. It is called unbound. */
  fetch?: ((url: string, init: RequestInit) => Response | Promise<Response>) | undefined;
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

/** Finds the agent at an address, or at its card's address, and chooses an interface. */
export async function connect(url: string | URL, options: ConnectOptions = {}): Promise<Agent> {
  await wasmReady();
  const { auth, headers, fetch, onNotice, signal } = options;
  const settings = {
    ...options,
    ...(typeof auth === "string" ? { bearer: auth } : auth),
    headers: [...new Headers(headers)],
  };
  const start = () => boundary.connect(String(url), settings, fetch, onNotice && relay(onNotice));
  return new Agent(await onlyAnswer(start, signal));
}

function relay(onNotice: (notice: Notice) => void) {
  return (type: Notice["type"], subject: string, delayMs: number) =>
    onNotice(
      type === "retrying"
        ? { type, error: A2AError.fromJSON(JSON.parse(subject)), delayMs }
        : { type, data: subject },
    );
}
