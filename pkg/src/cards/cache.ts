// HTTP caching of cards, for hosts whose `fetch` has none.
import type { Fetch } from "../client/settings.js";

const MOST_CARDS = 256;
const LARGEST_CARD = 256 * 1024;

interface Stored {
  body: Uint8Array<ArrayBuffer>;
  headers: Headers;
  freshUntil: number;
}

/** Two `fetch` functions may reach different agents by one URL. */
const caches = new WeakMap<object, Map<string, Stored>>();

/** Wraps `fetch`. Only the requests made while `isCard()` holds are cached. */
export function cachingCards(custom: Fetch | undefined, isCard: () => boolean): Fetch {
  const send: Fetch = (url, init) => (custom ?? fetch)(url, init);
  const owner = custom ?? globalThis;
  const cache = caches.get(owner) ?? new Map<string, Stored>();
  caches.set(owner, cache);
  return (url, init) => (isCard() ? fetchCard(cache, send, url, init) : send(url, init));
}

async function fetchCard(cache: Map<string, Stored>, send: Fetch, url: string, init: RequestInit) {
  const key = JSON.stringify([url, init.headers]);
  const stored = cache.get(key);
  if (stored && Date.now() < stored.freshUntil) return new Response(stored.body, stored);

  const headers = { ...(init.headers as Record<string, string>), ...validators(stored?.headers) };
  const response = await send(url, { ...init, headers });
  if (stored && response.status === 304) {
    stored.headers.delete("Age");
    response.headers.forEach((value, name) => stored.headers.set(name, value));
    stored.freshUntil = freshUntil(stored.headers);
    return new Response(stored.body, stored);
  }
  cache.delete(key);
  // A copy could not say where it was redirected to, and relative endpoints need that.
  if (response?.status !== 200 || response.redirected || !isStorable(response.headers)) return response;
  const store = (body: Stored["body"]) => {
    if (cache.size >= MOST_CARDS) cache.delete(cache.keys().next().value as string);
    const headers = new Headers(response.headers);
    cache.set(key, { body, headers, freshUntil: freshUntil(headers) });
  };
  return new Response(response.body?.pipeThrough(copyingTo(store)), { headers: response.headers });
}

function copyingTo(store: (body: Stored["body"]) => void) {
  const chunks: Stored["body"][] = [];
  let size = 0;
  return new TransformStream<Stored["body"], Stored["body"]>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size <= LARGEST_CARD) chunks.push(chunk);
      controller.enqueue(chunk);
    },
    async flush() {
      if (size <= LARGEST_CARD) store(new Uint8Array(await new Blob(chunks).arrayBuffer()));
    },
  });
}

function isStorable(headers: Headers): boolean {
  return !/no-store/i.test(headers.get("Cache-Control") ?? "") && headers.get("Vary") !== "*";
}

function freshUntil(headers: Headers): number {
  const control = headers.get("Cache-Control") ?? "";
  if (/no-cache/i.test(control)) return 0;
  const maxAge = /(?:^|[\s,])max-age="?(\d+)/i.exec(control)?.[1];
  if (maxAge === undefined) return Date.parse(headers.get("Expires") ?? "");
  return Date.now() + (Number(maxAge) - Number(headers.get("Age"))) * 1000;
}

function validators(headers: Headers | undefined): Record<string, string> {
  const tag = headers?.get("ETag");
  const modified = headers?.get("Last-Modified");
  if (tag) return { "If-None-Match": tag };
  return modified ? { "If-Modified-Since": modified } : {};
}
