import { signal, type Signal } from "@preact/signals";
import type { Notice } from "a2a-edge";

const MOST_EXCHANGES = 100;
export const MOST_CHARACTERS = 100_000;

export interface WireRequest {
  method: string;
  url: string;
  /** A credential's value is `null`: it never enters the log. */
  headers: [name: string, value: string | null][];
  body: string;
}

export interface WireReply {
  status?: number;
  contentType?: string | null;
  body: string;
  truncated?: boolean;
  failure?: string;
  /** What the client did about it by itself. */
  note?: string;
}

export interface Exchange {
  id: number;
  sentAt: string;
  request: WireRequest;
  reply: Signal<WireReply>;
}

export const exchanges = signal<Exchange[]>([]);
let lastId = 0;

/** A `fetch` that copies what passes into `exchanges`, without the value of `secretHeader`. */
export function recordingFetch(secretHeader: string | undefined) {
  const secret = secretHeader?.toLowerCase();
  return async (url: string, init: RequestInit) => {
    const request: WireRequest = {
      method: init.method ?? "GET",
      url,
      headers: [...new Headers(init.headers)].map(([name, value]) => [name, name === secret ? null : value]),
      body: String(init.body ?? ""),
    };
    const reply = signal<WireReply>({ body: "" });
    const exchange = { id: ++lastId, sentAt: new Date().toISOString(), request, reply };
    exchanges.value = [...exchanges.value, exchange].slice(-MOST_EXCHANGES);
    try {
      const response = await fetch(url, init);
      reply.value = { body: "", status: response.status, contentType: response.headers.get("content-type") };
      return tapped(response, reply);
    } catch (failure) {
      reply.value = { body: "", failure: String(failure) };
      throw failure;
    }
  };
}

/** Adds a notice from the client to the latest exchange. */
export function note(notice: Notice) {
  const reply = exchanges.value.at(-1)?.reply;
  const text =
    notice.type === "retrying"
      ? `Trying again in ${notice.delayMs} ms. ${notice.error.message}`
      : `Skipped an event: ${notice.data}`;
  if (reply) reply.value = { ...reply.value, note: text };
}

/** A clone would lose its last bytes when the client, having read enough, aborts the request. */
function tapped(response: Response, reply: Signal<WireReply>): Response {
  if (!response.body) return response;
  const decoder = new TextDecoder();
  const tap = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, next) {
      if (!reply.value.truncated) {
        const body = reply.value.body + decoder.decode(bytes, { stream: true });
        const truncated = body.length > MOST_CHARACTERS;
        reply.value = { ...reply.value, body: body.slice(0, MOST_CHARACTERS), truncated };
      }
      next.enqueue(bytes);
    },
  });
  return Object.defineProperties(new Response(response.body.pipeThrough(tap), response), {
    url: { value: response.url },
    redirected: { value: response.redirected },
  });
}
