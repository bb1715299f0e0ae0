import type { StreamResponse, Task } from "../model.js";
import { TaskCopy, withText, type Patch } from "./task-copy.js";

/** One event of a task that is being followed, with the task as it then stands. */
export interface Update {
  /** What the agent sent. After a reconnection it may be a snapshot of the whole task. */
  event: StreamResponse;
  /** All the events so far, folded; later ones leave it as it is. A direct reply has no task. */
  task: Task | undefined;
  interim?: Interim | undefined;
}

/** Text to show until the answer takes its place. Later versions may add types. */
export interface Interim {
  /** A `draft` is what the agent says as it works. `instructions` say how to authorise the task. */
  type: "draft" | "instructions";
  text: string;
  /** Whether `text` is all of it, and not more of it. */
  replace: boolean;
}

/** @internal */
export async function* follow(
  openBatches: () => Promise<AsyncIterable<(Patch | string)[]>>,
  signal: AbortSignal | undefined,
): AsyncGenerator<Update, void, undefined> {
  let copy: TaskCopy | undefined;
  for await (const batch of await openBatches()) {
    let patch!: Patch;
    for (const next of batch) {
      signal?.throwIfAborted();
      patch = typeof next === "string" ? withText(patch, next) : next;
      if (patch[1] === "task") copy = new TaskCopy(patch[3] ?? patch[0].task, patch[4]);
      else copy?.apply(patch);
      const update: Update = { event: patch[0], task: copy?.snapshot() };
      if (patch.length === 8) update.interim = { type: patch[5], text: patch[6], replace: patch[7] };
      yield update;
    }
  }
}
