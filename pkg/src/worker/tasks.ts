import { fromBoundary } from "../error.js";
import { actOnTasks } from "../generated/worker/engine.js";
import type { Caller } from "./definition.js";

export interface TasksOptions {
  /** The agent's id. By default, `default`. */
  agent?: string | undefined;
  /** A name, or what `turn.caller` was. By default, the anonymous caller. */
  caller?: string | Caller | undefined;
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

/** For the application's own routes and handlers. It checks no credentials. */
export function tasks(env: unknown, { agent = "default", caller = {} }: TasksOptions = {}): Tasks {
  const owner = typeof caller === "string" ? { name: caller } : caller;
  const act = (action: unknown) =>
    actOnTasks(env, JSON.stringify({ agent, caller: owner, action })).catch((thrown: unknown) =>
      Promise.reject(fromBoundary(thrown)),
    );
  return {
    resume: (taskId, data) => act({ resume: [taskId, data] }),
    delete: (taskId) => act({ delete: taskId }),
    deleteAll: () => act("deleteAll"),
  };
}
