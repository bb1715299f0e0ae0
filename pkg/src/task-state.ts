import type { Task } from "./model.js";

export function asksForInput(task: Task | undefined): boolean {
  return task?.status.state === "TASK_STATE_INPUT_REQUIRED";
}

export function isPaused(task: Task | undefined): boolean {
  return asksForInput(task) || task?.status.state === "TASK_STATE_AUTH_REQUIRED";
}

export function isActive(task: Task | undefined): boolean {
  const state = task?.status.state;
  return state === "TASK_STATE_SUBMITTED" || state === "TASK_STATE_WORKING";
}
