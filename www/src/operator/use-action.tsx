import { useRef, useState } from "preact/hooks";
import { asFailure, Problem, type Failure } from "../controls/Problem";
import { revision } from "./session";

/** The view, and a task that an event wakes, are a moment behind. */
const CATCH_UP_MS = 2000;

/** Runs one action at a time. `work` gives what to say of its success, or nothing if the user backed out. */
export function useAction() {
  const [outcome, setOutcome] = useState<{ said?: string | undefined; title?: string; failure?: Failure }>({});
  const isBusy = useRef(false);
  async function run(title: string, work: (showWorking: () => void) => Promise<string | undefined>) {
    if (isBusy.current) return;
    isBusy.current = true;
    try {
      const said = await work(() => setOutcome({ said: "Working…" }));
      setOutcome({ said });
      if (said) revision.value += 1;
      if (said) setTimeout(() => (revision.value += 1), CATCH_UP_MS);
    } catch (thrown) {
      setOutcome({ title, failure: asFailure(thrown) });
    }
    isBusy.current = false;
  }
  const { said, title = "", failure } = outcome;
  const report = (
    <>
      <p class="said" role="status">
        {said}
      </p>
      {failure && <Problem title={title} failure={failure} />}
    </>
  );
  return { run, report };
}
