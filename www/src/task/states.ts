import type { Task, TaskState } from "a2a-edge";

interface Look {
  label: string;
  tone: "busy" | "caution" | "good" | "bad" | "neutral";
}

export const STATES: Record<TaskState, Look> = {
  TASK_STATE_SUBMITTED: { label: "Submitted", tone: "busy" },
  TASK_STATE_WORKING: { label: "Working", tone: "busy" },
  TASK_STATE_INPUT_REQUIRED: { label: "Needs input", tone: "caution" },
  TASK_STATE_AUTH_REQUIRED: { label: "Needs authorisation", tone: "caution" },
  TASK_STATE_COMPLETED: { label: "Completed", tone: "good" },
  TASK_STATE_FAILED: { label: "Failed", tone: "bad" },
  TASK_STATE_REJECTED: { label: "Rejected", tone: "bad" },
  TASK_STATE_CANCELED: { label: "Canceled", tone: "neutral" },
};

/** An agent may send the unspecified state. */
export const lookOf = (state: TaskState): Look => STATES[state] ?? { label: "Unknown state", tone: "neutral" };

const hasTone = (task: Task | undefined, tone: Look["tone"]) => !!task && lookOf(task.status.state).tone === tone;
export const isWaiting = (task: Task | undefined) => hasTone(task, "caution");
export const isRunning = (task: Task | undefined) => hasTone(task, "busy");
export const isOpen = (task: Task | undefined) => isWaiting(task) || isRunning(task);
