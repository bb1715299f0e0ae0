import { readFailure } from "../error.js";
import { actOnTasks, exportTasks, identify, openApproval } from "../generated/worker/engine.js";
import type { ListTasksRequest, ListTasksResponse, Task } from "../model.js";
import type { Caller, Grants, Identity } from "./access.js";
import type { Internals } from "./internals.js";
import { mountedAgents } from "./mounted.js";
import { ensureStackRoom } from "./stack.js";

/** Whose tasks, and at which agent. */
export interface TasksOptions {
  /** The agent's id. By default, `default`. */
  agent?: string | undefined;
  /** What `turn.caller` was, or a name. A name is enough where only one issuer can give it. By default, the anonymous caller. */
  caller?: string | Caller | undefined;
  tenant?: string | undefined;
}

/** One caller's tasks at one agent. Each method rejects with an `A2AError`. */
export interface Tasks {
  /** The task as its caller sees it and, if asked, what the caller never sees. */
  get(taskId: string, options: { internals: true }): Promise<Task & { internals: Internals }>;
  /** The task as its caller sees it. */
  get(taskId: string, options?: { internals?: boolean | undefined }): Promise<Task>;
  /** A page of tasks, from the one that changed last. On the last page `nextPageToken` is empty. */
  list(query?: ListTasksRequest): Promise<ListTasksResponse>;
  /** Cancels the task, and gives it. */
  cancel(taskId: string): Promise<Task>;
  /**
   * Stores an event with the task, for `turn.waitForEvent` to take now or later. Another event with
   * the same name and `id` does nothing. It rejects if the task has ended.
   */
  sendEvent(taskId: string, name: string, data?: unknown, options?: { id?: string | undefined }): Promise<void>;
  /** All that is stored for the caller, as JSON Lines. The stream is cut if storage fails. */
  export(): ReadableStream<Uint8Array>;
  /** Starts a paused task's next turn with no new message. `data` is the turn's `resumedWith`. */
  resume(taskId: string, data?: unknown): Promise<void>;
  /** Deletes a task with its output and webhooks. If it is running, it is stopped. */
  delete(taskId: string): Promise<void>;
  /**
   * Deletes all that is stored for the caller, in every shard and in the view. If storage fails, call
   * it again. If nothing was stored and an issuer or a tenant seems to be missing, it rejects.
   */
  deleteAll(): Promise<void>;
}

/** A genuine, unexpired approval handle. Links get forwarded, so check who is following this one. */
export interface Approval {
  /** Whose task it is. */
  readonly caller: Caller;
  readonly tenant: string | undefined;
  readonly taskId: string;
  /** Starts the task's next turn. It rejects if the task has already left that pause. */
  resume(data?: unknown): Promise<void>;
}

/** For the application's own routes and handlers. It checks no credentials. */
export function tasks(env: unknown, { agent = "default", caller = {}, ...rest }: TasksOptions = {}): Tasks {
  const owner = { ...rest, agent, caller: typeof caller === "string" ? { name: caller } : caller };
  const send = async (order: Order): Promise<void> => void (await act(env, owner, order));
  const ask = async (order: Order) => JSON.parse((await act(env, owner, order)) ?? "");
  return {
    async get(id: string, { internals }: { internals?: boolean | undefined } = {}) {
      const task = await ask({ action: "GetTask", data: { id } });
      return internals ? { ...task, internals: await ask({ action: "internals", id }) } : task;
    },
    list: (query = {}) => ask({ action: "ListTasks", data: query }),
    cancel: (id) => ask({ action: "CancelTask", data: { id } }),
    sendEvent: (id, name, data, { id: event } = {}) => send({ action: "sendEvent", id, name, data, event }),
    export: () => callEngine(() => exportTasks(env, JSON.stringify(owner))),
    resume: (id, data) => send({ action: "resume", id, data }),
    delete: (id) => send({ action: "delete", id }),
    deleteAll: () => send({ action: "deleteAll" }),
  };
}

/**
 * Finds who sent a request to one of the application's own routes, by the agent's schemes. If it
 * gives a `Response`, the request is refused, and that is the answer. The body is not read.
 */
export async function authenticate(
  env: unknown,
  request: Request,
  { agent = "default" }: Pick<TasksOptions, "agent"> = {},
): Promise<(Identity & Required<Grants>) | Response> {
  for (const mounted of mountedAgents() ?? []) mounted.env = env;
  const answer: string | Response = await callEngine(() => identify(env, String(agent), request));
  return typeof answer === "string" ? JSON.parse(answer) : answer;
}

/** Opens what `turn.approvalHandle` gave, or throws an `A2AError`. */
export function approval(env: unknown, handle: string, { agent = "default" }: Pick<TasksOptions, "agent"> = {}): Approval {
  const [caller, tenant, taskId] = JSON.parse(callEngine(() => openApproval(env, String(agent), String(handle))));
  const resume = async (data: unknown) => void (await act(env, { agent, caller }, { action: "approve", id: handle, data }));
  return { caller, tenant: tenant ?? undefined, taskId, resume };
}

/** As crates/worker-wasm/src/tasks.rs reads it. */
interface Order {
  action: string;
  id?: string;
  name?: string;
  event?: string | undefined;
  data?: unknown;
}

async function act(env: unknown, owner: TasksOptions, order: Order): Promise<string | undefined> {
  const acting = callEngine(() => actOnTasks(env, JSON.stringify(owner), JSON.stringify(order)));
  return acting.catch((thrown: unknown) => Promise.reject(fromEngine(thrown)));
}

function callEngine<T>(call: () => T): T {
  ensureStackRoom();
  try {
    return call();
  } catch (thrown) {
    throw fromEngine(thrown);
  }
}

/** The engine writes its failures as JSON text. */
function fromEngine(thrown: unknown): unknown {
  return typeof thrown === "string" ? readFailure(JSON.parse(thrown)) : thrown;
}
