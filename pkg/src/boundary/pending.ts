import { fromBoundary } from "../error.js";
import type { Pending } from "../generated/client.js";

/** The answers of work in wasm. However the loop ends, the work is freed, which aborts it. */
export async function* answers<T>(
  start: () => Pending,
  signal: AbortSignal | undefined,
): AsyncGenerator<T, void, undefined> {
  signal?.throwIfAborted();
  let pending: Pending | undefined;
  let wake: ((_?: unknown) => void) | undefined;
  const free = () => {
    pending?.free();
    pending = undefined;
    wake?.();
  };
  // A hook may abort in the middle of a poll, when the work cannot be freed.
  const abort = () => queueMicrotask(free);
  signal?.addEventListener("abort", abort);
  try {
    pending = start();
    while (pending && !signal?.aborted) {
      const woken = new Promise((resolve) => (wake = resolve));
      const answer = pending.poll(wake as () => void);
      if (answer === undefined || signal?.aborted) break;
      if (answer === null) await woken;
      else yield answer;
    }
  } catch (thrown) {
    if (!signal?.aborted) throw fromBoundary(thrown);
  } finally {
    signal?.removeEventListener("abort", abort);
    free();
  }
  signal?.throwIfAborted();
}

export async function onlyAnswer<T>(
  start: () => Pending,
  signal: AbortSignal | undefined,
): Promise<T> {
  for await (const answer of answers<T>(start, signal)) return answer;
  throw new TypeError("The boundary gave no answer");
}
