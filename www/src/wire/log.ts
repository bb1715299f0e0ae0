import { signal, type Signal } from "@preact/signals";
import type { Exchange as Step, Notice } from "a2a-edge";
import type { Slot } from "../sign-in/credential";

const MOST_EXCHANGES = 100;
export const MOST_CHARACTERS = 100_000;

export interface WireRequest {
  method: string;
  url: string;
  headers: [name: string, value: string][];
  /** Where credentials were added. Their values never reach the log. */
  slots: Slot[];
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

/** An `onExchange` hook for one connection. `slots` says where its credentials go at present. */
export function recorder(slots: () => Slot[]) {
  const open = new Map<number, { reply: Signal<WireReply>; decoder: TextDecoder }>();
  return (step: Step) => {
    if (step.type === "request") {
      const { method, url, headers, body } = step;
      const request = { method, url, body, headers: [...headers], slots: slots() };
      const reply = signal<WireReply>({ body: "" });
      open.set(step.id, { reply, decoder: new TextDecoder() });
      open.delete(step.id - MOST_EXCHANGES);
      const exchange = { id: ++lastId, sentAt: new Date().toISOString(), request, reply };
      exchanges.value = [...exchanges.value, exchange].slice(-MOST_EXCHANGES);
    } else {
      const { reply, decoder } = open.get(step.id) ?? {};
      if (reply && decoder) reply.value = extended(reply.value, step, decoder);
    }
  };
}

function extended(reply: WireReply, step: Step, decoder: TextDecoder): WireReply {
  if (step.type === "response") return { ...reply, status: step.status, contentType: step.headers.get("content-type") };
  if (step.type === "failure") return { ...reply, failure: step.message };
  if (step.type !== "data" || reply.truncated) return reply;
  const body = reply.body + decoder.decode(step.bytes, { stream: true });
  return { ...reply, body: body.slice(0, MOST_CHARACTERS), truncated: body.length > MOST_CHARACTERS };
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
