// What follows from a conversation's list of turns.
import type { Task } from "../model.js";
import { hasArrived, isActive, sameStatus } from "./task-state.js";
import { TurnBuilder, type Turn } from "./turn.js";

/** @internal */
export interface Contents {
  contextId: string | undefined;
  turns: readonly Turn[];
}

/** @internal */
export function idOf(turn: Turn): string {
  return turn.message.messageId;
}

/** @internal The task as it was before this turn, if the turn continues one. */
export function taskBefore(turns: readonly Turn[], turn: Turn): Task | undefined {
  const id = turn.message.taskId;
  return id ? turns.slice(0, turns.indexOf(turn)).findLast(({ task }) => task?.id === id)?.task : undefined;
}

/** @internal The turn as it would be had it seen nothing but this snapshot. */
export function withSnapshot(turn: Turn, task: Task, after: Task | undefined): Turn {
  const builder = new TurnBuilder(turn, after);
  const read = builder.read({ event: { task }, task });
  const built = isActive(task) ? read : builder.end();
  // Some agents stream text that they do not store.
  return { ...built, reply: turn.reply, text: built.text || turn.text, unanswered: undefined };
}

/** @internal The latest turn that reached this task, brought up to date, unless there is no news for it. */
export function caughtUp(turns: readonly Turn[], task: Task): Turn | undefined {
  const turn = turns.findLast((turn) =>
    turn.task
      ? turn.task.id === task.id
      : turn.message.taskId === task.id && !turn.error?.status && hasArrived(turn.message, task, taskBefore(turns, turn)),
  );
  if (!turn || (!turn.error && sameStatus(turn.task, task))) return undefined;
  return withSnapshot(turn, task, taskBefore(turns, turn));
}

/** @internal Turns before the last whose task was still running when they were left. */
export function brokenOff(turns: readonly Turn[]): Turn[] {
  const latest = new Map(turns.map((turn) => [turn.task?.id ?? turn.message.taskId, turn]));
  return [...latest.values()].filter((turn) => turn !== turns.at(-1) && !turn.reply && isActive(turn.task));
}
