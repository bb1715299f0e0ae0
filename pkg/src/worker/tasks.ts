import { fromBoundary } from "../error.js";
import { actOnTasks, openApproval } from "../generated/worker/engine.js";
import type { Caller } from "./access.js";
import { ensureStackRoom } from "./stack.js";

export interface TasksOptions {
  /** The agent's id. By default, `default`. */
  agent?: string | undefined;
  /** A name, or what `turn.caller` was. By default, the anonymous caller. */
  caller?: string | Caller | undefined;
  tenant?: string | undefined;
}

/** One caller's tasks at one agent. Each method rejects with an `A2AError`. */
export interface Tasks {
  /** Starts a paused task's next turn with no new message. `data` is the turn's `resumedWith`. */
  resume(taskId: string, data?: unknown): Promise<void>;
  /** Deletes a task with its output and webhooks. If it is running, it is stopped. */
  delete(taskId: string): Promise<void>;
  /** Deletes all that is stored for the caller, in every shard. After an error, call it again. */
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
  return {
    resume: (taskId, data) => act(env, { resume: [owner, taskId, data] }),
    delete: (taskId) => act(env, { delete: [owner, taskId] }),
    deleteAll: () => act(env, { deleteAll: owner }),
  };
}

/** Opens what `turn.approvalHandle` gave, or throws an `A2AError`. */
export function approval(env: unknown, handle: string, { agent = "default" }: Pick<TasksOptions, "agent"> = {}): Approval {
  ensureStackRoom();
  try {
    const [caller, tenant, taskId] = JSON.parse(openApproval(env, String(agent), String(handle)));
    const resume = (data: unknown) => act(env, { approve: [agent, handle, data] });
    return { caller, tenant: tenant ?? undefined, taskId, resume };
  } catch (thrown) {
    throw fromBoundary(thrown);
  }
}

async function act(env: unknown, order: object): Promise<void> {
  ensureStackRoom();
  return actOnTasks(env, JSON.stringify(order)).catch((thrown: unknown) => Promise.reject(fromBoundary(thrown)));
}
