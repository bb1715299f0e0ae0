import type { AgentAddress } from "../client/connect.js";
import type { ConnectOptions, Fetch } from "../client/settings.js";

interface Prefetch {
  /** Answers the request for the card with the one that is under way. */
  fetch: Fetch;
  /** Ends that request, if nothing still reads it. */
  discard(): void;
}

/**
 * @internal Starts the request that discovery will probably make first. This is only a guess:
 * the client decides where a card is, and a request that it does not make is dropped.
 */
export function prefetchCard(address: AgentAddress, options: ConnectOptions): Prefetch | undefined {
  const send = options.fetch ?? ((url, init) => fetch(url, init));
  // The hook may add headers. Outside a browser there is no download to wait for.
  const url = options.onExchange || typeof send !== "function" ? undefined : likelyCardUrl(address);
  if (!url) return undefined;
  const request = new AbortController();
  const headers = { Accept: "application/json", "A2A-Version": "1.0" };
  let early: Promise<Response> | undefined = (async () => send(url, { method: "GET", headers, signal: request.signal }))();
  early.catch(() => {});
  return {
    fetch(wanted, init) {
      const response = wanted === url && init.method === "GET" ? early : undefined;
      if (!response) return send(wanted, init);
      early = undefined;
      init.signal?.addEventListener("abort", () => request.abort());
      return response;
    },
    discard() {
      if (early) request.abort();
      early = undefined;
    },
  };
}

function likelyCardUrl(address: AgentAddress): string | undefined {
  if (!("location" in globalThis) || !/^(https?:\/)?\//.test(String(address))) return undefined;
  try {
    const { origin, pathname, search } = new URL(String(address), location.href);
    const path = pathname.endsWith(".json") ? pathname : `${pathname.replace(/\/+$/, "")}/.well-known/agent-card.json`;
    return origin + path + search;
  } catch {
    return undefined;
  }
}
