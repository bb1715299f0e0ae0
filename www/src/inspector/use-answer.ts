import { useEffect, useState } from "preact/hooks";
import { asFailure, type Failure } from "../controls/Problem";

/** Asks again whenever `inputs` change, and keeps the last answer on show meanwhile. */
export function useAnswer<T>(ask: (signal: AbortSignal) => Promise<T>, inputs: unknown[]) {
  const [outcome, setOutcome] = useState<{ answer?: T; failure?: Failure }>({});
  useEffect(() => {
    const stale = new AbortController();
    ask(stale.signal).then(
      (answer) => setOutcome({ answer }),
      (thrown) => stale.signal.aborted || setOutcome({ failure: asFailure(thrown) }),
    );
    return () => stale.abort();
  }, inputs);
  return outcome;
}
