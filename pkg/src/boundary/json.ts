import type { Message, Task } from "../model.js";

/** What crates/client-wasm/src/closing.rs writes. */
export type Closing = Message | null | 0;

/** JSON with U+FFFD for each half of a character, such as `slice` leaves. `stringify` escapes only those. */
export function toJson(value: unknown): string {
  return JSON.stringify(value).replace(/\\(?:\\|ud[89a-f]..)/g, (escape) => (escape === "\\\\" ? escape : "\uFFFD"));
}

export type Result<T> = [T, ...Closing[]];

/** Gives each of the result's tasks its closing. */
export function readResult<T>([result, ...closings]: Result<T>, tasksOf: (result: T) => (Task | undefined)[]): T {
  closings.forEach((closing, index) => setClosing(tasksOf(result)[index] as Task, closing));
  return result;
}

export function setClosing(task: Pick<Task, "closing">, closing: Closing): void {
  if (closing !== 0) task.closing = closing;
  else if ("closing" in task) delete task.closing;
}
