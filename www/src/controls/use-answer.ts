import { useEffect, useState } from "preact/hooks";
import { asFailure, type Failure } from "./Problem";

/** Asks again whenever `inputs` change, and keeps the last answer on show meanwhile. While paused it asks nothing. */
export function useAnswer<T>(ask: (signal: AbortSignal) => Promise<T>, inputs: unknown[], { isPaused = false } = {}) {
  const [outcome, setOutcome] = useState<{ answer?: T; failure?: Failure }>({});
  useEffect(() => {
    if (isPaused) return undefined;
    const stale = new AbortController();
    ask(stale.signal).then(
      (answer) => stale.signal.aborted || setOutcome({ answer }),
      (thrown) => stale.signal.aborted || setOutcome({ failure: asFailure(thrown) }),
    );
    return () => stale.abort();
  }, [...inputs, isPaused]);
  return outcome;
}
