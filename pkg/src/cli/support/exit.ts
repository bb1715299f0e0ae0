import type { Task } from "../../model.js";
import { isActive, isPaused } from "../../conversation/task-state.js";

export const EXIT = {
  success: 0,
  /** The task failed, was rejected or was canceled, or a check found a fault. */
  failure: 1,
  usage: 2,
  unreachable: 3,
  /** The agent refused the credentials, or the card is not verified. */
  untrusted: 4,
  agentError: 5,
  /** The task waits for input or authorisation. */
  waiting: 6,
} as const;

export function exitCodeOf({ name, code = "", status }: Error & { code?: string; status?: number }): number {
  if (name === "UsageError") return EXIT.usage;
  if (name !== "A2AError") return EXIT.failure;
  if (["DISCOVERY", "NETWORK", "TIMEOUT", "OUTCOME_UNKNOWN"].includes(code)) return EXIT.unreachable;
  if (["UNAUTHENTICATED", "PERMISSION_DENIED", "CARD_NOT_VERIFIED"].includes(code)) return EXIT.untrusted;
  // With no status, the client refused the input before sending it.
  return code === "INVALID_PARAMS" && status === undefined ? EXIT.usage : EXIT.agentError;
}

/** A direct reply has no task. */
export function exitCodeAfter(task: Task | undefined): number {
  if (!task || isActive(task) || task.status.state === "TASK_STATE_COMPLETED") return EXIT.success;
  return isPaused(task) ? EXIT.waiting : EXIT.failure;
}
