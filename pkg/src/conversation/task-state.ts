import type { Agent } from "../client/agent.js";
import type { A2AError } from "../error.js";
import { ACTIVE_STATES, PAUSED_STATES } from "../generated/states.js";
import type { Message, Task } from "../model.js";

type WithStatus = Pick<Task, "status"> | undefined;

export function asksForInput(task: WithStatus): boolean {
  return task?.status.state === "TASK_STATE_INPUT_REQUIRED";
}

export function isPaused(task: WithStatus): boolean {
  return PAUSED_STATES.includes(task?.status.state);
}

export function isActive(task: WithStatus): boolean {
  return ACTIVE_STATES.includes(task?.status.state);
}

export function sameStatus(one: WithStatus, other: WithStatus): boolean {
  const mark = (task: WithStatus) => {
    const { state, timestamp, message } = task?.status ?? {};
    return JSON.stringify([state, timestamp, message?.messageId]);
  };
  return mark(one) === mark(other);
}

/** Whether a task waits for something new. Just after an answer it may still show the question, as `after` does. */
export function pausedAnew(task: Task | undefined, after: Task | undefined): boolean {
  const isMarked = task?.status.timestamp ?? task?.status.message;
  return isPaused(task) && !(isMarked && sameStatus(task, after));
}

/** Whether a turn has come to its end. A task that waits for authorisation may go on by itself. */
export function isOver(task: Task, after: Task | undefined): boolean {
  return isPaused(task) ? asksForInput(task) && pausedAnew(task, after) : !isActive(task);
}

/** Whether a message for a task has reached it. An agent that keeps no history shows that only by moving on. */
export function hasArrived({ messageId }: Message, task: Task, after: Task | undefined): boolean {
  if (task.history?.length) return task.history.some((message) => message.messageId === messageId);
  return after !== undefined && !sameStatus(task, after);
}

/** The task, if the agent still has it. */
export function findTask(agent: Agent, id: string, signal: AbortSignal | undefined): Promise<Task | undefined> {
  return agent.getTask(id, { signal }).catch((error: A2AError) => {
    if (error.code !== "TASK_NOT_FOUND") throw error;
    return undefined;
  });
}
