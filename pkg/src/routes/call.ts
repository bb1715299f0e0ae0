// Calls the routes of docs/extension-routes.md, which only a2a-edge agents have.
import { toJson } from "../boundary/json.js";
import type { Agent } from "../client/agent.js";
import type { Fetch } from "../client/settings.js";
import { A2AError } from "../error.js";
import type { AgentCard, AgentExtension } from "../model.js";

const TIMEOUT_MS = 30_000;

/** For a call about conversations or files. It is not tried again. */
export interface RouteOptions {
  signal?: AbortSignal | undefined;
  /** By default 30 seconds. */
  timeoutMs?: number | undefined;
}

/** @internal */
export interface RouteCall extends RouteOptions {
  query?: Record<string, string | number | undefined>;
  /** A `Blob` goes as it is, with no time limit. Anything else goes as JSON. */
  body?: object;
  fetch?: Fetch;
}

/** @internal */
export function extensionOf(card: AgentCard, uri: string): AgentExtension | undefined {
  return card.capabilities?.extensions?.find((extension) => extension.uri === uri);
}

/** @internal */
export async function callRoute<T>(agent: Agent, method: string, path: string, call: RouteCall): Promise<T> {
  const { body, fetch: send = agent.fetch ?? fetch, timeoutMs = TIMEOUT_MS } = call;
  const isFile = body instanceof Blob;
  const signal = AbortSignal.any([call.signal ?? [], isFile ? [] : AbortSignal.timeout(Math.min(timeoutMs, 2 ** 31 - 1))].flat());
  const query = Object.entries({ ...call.query, tenant: agent.interface.tenant }).filter(([, value]) => value);
  for (let refused: string | undefined; ; ) {
    const { url, headers, redirect, token } = await agent.authorize(`edge/${path}?${new URLSearchParams(query as string[][])}`, refused);
    if (body) headers.set("Content-Type", isFile ? body.type || "application/octet-stream" : "application/json");
    let response: Response, text: string;
    try {
      response = await send(url, { method, headers, redirect, signal, body: isFile ? body : body && toJson(body) });
      text = await response.text();
    } catch (cause) {
      call.signal?.throwIfAborted();
      throw new A2AError(signal.aborted ? "TIMEOUT" : "NETWORK", `${agent.interface.url} did not answer`, { cause });
    }
    if (response.status !== 401 || !token || refused) return read(response, text);
    refused = token;
  }
}

function read<T>({ ok, status, headers }: Response, text: string): T {
  let json;
  try {
    json = JSON.parse(text || "{}");
  } catch {
    // Not the agent's own answer, but a proxy's.
  }
  if (ok && json) return json;
  const { message = `The agent answered with status ${status}`, details } = json?.error ?? {};
  const code = details?.[0]?.reason ?? (status === 413 ? "TOO_LARGE" : status > 499 ? "UNAVAILABLE" : "INVALID_AGENT_RESPONSE");
  throw new A2AError(code, message, { status, details, retryAfterMs: Number(headers.get("Retry-After")) * 1000 || undefined });
}
