import type { Agent } from "../client/agent.js";
import type { A2AError } from "../error.js";
import type { Task } from "../model.js";
import type { Update } from "../boundary/updates.js";

type WithStatus = Pick<Task, "status"> | undefined;

export function asksForInput(task: WithStatus): boolean {
  return task?.status.state === "TASK_STATE_INPUT_REQUIRED";
}

export function isPaused(task: WithStatus): boolean {
  return asksForInput(task) || task?.status.state === "TASK_STATE_AUTH_REQUIRED";
}

export function isActive(task: WithStatus): boolean {
  const state = task?.status.state;
  return state === "TASK_STATE_SUBMITTED" || state === "TASK_STATE_WORKING";
}

/** The task, if the agent still has it and it waits for an answer. */
export async function waitingTask(agent: Agent, id: string, signal: AbortSignal | undefined) {
  const task = await agent.getTask(id, { signal }).catch((error: A2AError) => {
    if (error.code !== "TASK_NOT_FOUND") throw error;
    return undefined;
  });
  return isPaused(task) ? task : undefined;
}

/** A subscription would go on watching a task that asked its question while nobody listened. */
export async function* untilAsked(updates: AsyncIterable<Update>): AsyncGenerator<Update> {
  for await (const update of updates) {
    yield update;
    if (asksForInput(update.task)) return;
  }
}
