import type { StreamResponse, Task } from "../model.js";
import { TaskCopy, withText, type Patch } from "./task-copy.js";

export interface Update {
  /** What the agent sent. After a reconnection it is a snapshot of the whole task. */
  event: StreamResponse;
  /** All the events so far, folded; later ones leave it as it is. A direct reply has no task. */
  task: Task | undefined;
}

/** @internal */
export async function* follow(
  openBatches: () => Promise<AsyncIterable<string>>,
  signal: AbortSignal | undefined,
): AsyncGenerator<Update, void, undefined> {
  let copy: TaskCopy | undefined;
  for await (const batch of await openBatches()) {
    let patch!: Patch;
    for (const next of JSON.parse(batch) as (Patch | string)[]) {
      signal?.throwIfAborted();
      patch = typeof next === "string" ? withText(patch, next) : next;
      if (patch[1] === "task") copy = new TaskCopy(patch[3] ?? patch[0].task);
      else copy?.apply(patch);
      yield { event: patch[0], task: copy?.snapshot() };
    }
  }
}
