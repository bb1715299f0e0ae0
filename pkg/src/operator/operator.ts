import { isPrivate } from "../client/address.js";
import type { Agent, CallOptions } from "../client/agent.js";
import { A2AError, invalid } from "../error.js";
import type { Task } from "../model.js";
import type { Owner, OwnerFilter, TaskFilter, TaskPage, TaskRecord } from "./model.js";

/** An operator's key, and where it may go. */
export interface OperatorOptions {
  /** The address that was asked for. The key goes to no other origin, whatever the card says. */
  address: string | URL;
  /** The value of one of the secrets that the agent's `operators` names. */
  key: string;
}

type Abortable = Pick<CallOptions, "signal">;

/** The wait for an answer to begin. An erasure visits each of a caller's objects first. */
const TIMEOUT_MS = 120_000;

/** An a2a-edge agent's operator's API. Each method rejects with an `A2AError`, and tries nothing twice. */
export class Operator {
  readonly #base: string;
  readonly #authorization: string;

  /** `agent` is from `connect`, and needs no credential. */
  constructor(agent: Agent, { address, key }: OperatorOptions) {
    const endpoint = new URL(agent.interface.url);
    if (endpoint.origin !== new URL(address).origin) throw invalid("address", `is not on ${endpoint.origin}, which the card names. If you trust that, use it`);
    if (!isPrivate(endpoint)) throw invalid("address", "must be HTTPS, or on this computer, for a key to go there");
    const bare = key.trim().replace(/^Bearer\s+/i, "");
    if (!/^[ -~]+$/.test(bare)) throw invalid("key", "is empty, or has a character that no key has");
    this.#base = `${endpoint.origin}${endpoint.pathname.replace(/\/$/, "")}/edge/operator`;
    this.#authorization = `Bearer ${bare}`;
  }

  /** A page of the agent's view, latest change first. */
  list({ signal, ...filter }: TaskFilter & Abortable = {}): Promise<TaskPage> {
    return this.#json("GET", "/tasks", filter, { signal });
  }

  /** A task, with what its caller never sees. Without a view, say whose it is. */
  get(taskId: string, { signal, ...whose }: OwnerFilter & Abortable = {}): Promise<TaskRecord> {
    return this.#json("GET", taskPath(taskId), whose, { signal });
  }

  /** Cancels any caller's task, and gives it. */
  cancel(taskId: string, { signal, ...whose }: OwnerFilter & Abortable = {}): Promise<Task> {
    return this.#json("POST", `${taskPath(taskId)}:cancel`, whose, { signal });
  }

  /**
   * Stores an event with the task. Another event with the same name and `id` does nothing. `data` goes
   * as JSON. A `Blob` is taken to hold JSON already, so that no number in it is rounded.
   */
  async sendEvent(taskId: string, name: string, data?: unknown, { signal, ...query }: OwnerFilter & Abortable & { id?: string | undefined } = {}): Promise<void> {
    const body = data instanceof Blob ? data : JSON.stringify(data);
    await this.#whole(this.#send("POST", `${taskPath(taskId)}:sendEvent`, { ...query, name }, { body, signal }), signal);
  }

  /** All that is stored for a caller, as JSON Lines. The stream fails if it is cut short. */
  async export({ signal, ...whose }: OwnerFilter & Abortable): Promise<ReadableStream<Uint8Array<ArrayBuffer>>> {
    const { body } = await this.#send("GET", "/export", whose, { signal });
    return body ?? new Blob().stream();
  }

  /**
   * Deletes all that is stored for a caller, in every tenant unless one is named. A name is another
   * caller under each issuer: `namesake` is one of the same name that the view still has.
   */
  async erase({ signal, ...whose }: OwnerFilter & Abortable): Promise<{ namesake?: Owner | undefined }> {
    await this.#whole(this.#send("POST", "/erase", whose, { signal }), signal);
    const left = await this.list({ ...whose, pageSize: 1, signal }).catch(() => undefined);
    return { namesake: left?.tasks[0]?.owner };
  }

  async #json<T>(method: string, path: string, query: object, init?: RequestInit): Promise<T> {
    const text = await this.#whole(this.#send(method, path, query, init), init?.signal);
    try {
      return JSON.parse(text);
    } catch (cause) {
      throw new A2AError("INVALID_AGENT_RESPONSE", `${this.#base} did not answer with JSON`, { cause });
    }
  }

  async #whole(answer: Promise<Response>, signal?: AbortSignal | null): Promise<string> {
    return (await answer).text().catch((cause) => Promise.reject(this.#unreachable(cause, signal)));
  }

  async #send(method: string, path: string, query: object, { body, signal }: RequestInit = {}): Promise<Response> {
    const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== false);
    const search = new URLSearchParams(given.map(([name, value]) => [name, value instanceof Date ? value.toISOString() : String(value)]));
    const headers = { Authorization: this.#authorization, ...(body && { "Content-Type": "application/json" }) };
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(new A2AError("TIMEOUT", `No answer in ${TIMEOUT_MS} ms`)), TIMEOUT_MS);
    const either = AbortSignal.any(signal ? [signal, late.signal] : [late.signal]);
    const response = await fetch(`${this.#base}${path}?${search}`, { method, headers, body, signal: either, redirect: "manual", cache: "no-store" })
      .catch((cause) => Promise.reject(this.#unreachable(cause, either)))
      .finally(() => clearTimeout(timer));
    if (response.ok) return response;
    const { status } = response;
    const { message, details } = (await response.json().catch(() => undefined))?.error ?? {};
    const reason = Array.isArray(details) ? details.find((detail) => detail?.reason)?.reason : undefined;
    throw new A2AError(reason ?? "UNKNOWN", message ?? `${this.#base} answered ${status}. Is it an a2a-edge agent with operators?`, { status });
  }

  #unreachable(cause: unknown, signal: AbortSignal | null | undefined): unknown {
    return signal?.aborted ? signal.reason : new A2AError("NETWORK", `The connection to ${this.#base} failed`, { cause });
  }
}

function taskPath(id: string): string {
  // A URL's path would swallow these.
  if (/^\.{0,2}$/.test(id.trim())) throw invalid("taskId", "is not a task's id");
  return `/tasks/${encodeURIComponent(id.trim())}`;
}
