import { fromBoundary } from "../error.js";
import type { Pending } from "../generated/client.js";

/** The answers of work in wasm. However the loop ends, the work is freed, which aborts it. */
export async function* answers<T>(
  start: () => Pending,
  signal: AbortSignal | undefined,
): AsyncGenerator<T, void, undefined> {
  signal?.throwIfAborted();
  let pending: Pending | undefined;
  const free = () => {
    pending?.free();
    pending = undefined;
  };
  signal?.addEventListener("abort", free);
  try {
    pending = start();
    while (pending) {
      const answer = await pending.next();
      if (answer === undefined || !pending) break;
      yield answer;
    }
  } catch (thrown) {
    if (!signal?.aborted) throw fromBoundary(thrown);
  } finally {
    signal?.removeEventListener("abort", free);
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
