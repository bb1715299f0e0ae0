import { toEngine } from "./failure.js";
import { inSection } from "./sections.js";
import type { Session } from "./session.js";

/** How a step is tried. By default it is tried once, for as long as it takes. */
export interface StepOptions {
  /** How many more attempts follow a failed one. They are counted in storage. */
  retries?: number | undefined;
  /** The wait before the first retry: 1,000. It doubles for each later one, up to an hour. A long one lets the object sleep. */
  backoffMs?: number | undefined;
  /** How long each attempt may take. Then its signal is aborted, and it has failed with a `TimeoutError`. */
  timeoutMs?: number | undefined;
}

/** @internal */
export interface Attempt {
  section: number;
  number: number;
}

/** @internal A run that is put aside has not failed, so the agent's `catch` must not see it. */
export function forever(): Promise<never> {
  return new Promise(() => {});
}

/** @internal `work` is called for each attempt, with a signal if the attempt can time out. */
export async function runStep(
  session: Session,
  section: number,
  name: string,
  work: (attempt: Attempt, timeout?: AbortSignal) => unknown,
  options: StepOptions,
): Promise<unknown> {
  /** The latest attempt that this run has made. */
  let latest: { isRunning: boolean; controller: AbortController | undefined; thrown?: [unknown] } | undefined;

  const begin = async (section: number, number: number) => {
    const controller = options.timeoutMs === undefined ? undefined : new AbortController();
    const attempt: typeof latest = { isRunning: true, controller };
    latest = attempt;
    try {
      // Off the engine's stack, as the agent's code always is.
      await undefined;
      return JSON.stringify(await inSection(session, section, () => work({ section, number }, controller?.signal))) ?? "null";
    } catch (error) {
      if (attempt.isRunning) attempt.thrown = [error];
      throw toEngine(error);
    } finally {
      attempt.isRunning = false;
    }
  };

  const end = () => {
    if (!latest?.isRunning) return;
    latest.isRunning = false;
    const { controller } = latest;
    // Listeners are the agent's code too. If the run is over, its own signal has come first.
    const abort = () => controller?.abort(new DOMException(`The step "${name}" timed out`, "TimeoutError"));
    queueMicrotask(() => (session.isOver ? undefined : abort()));
  };

  // Between attempts the run may be put aside.
  const ifOver = options.retries ? forever : undefined;
  try {
    return JSON.parse(await session.wait((run) => run.step(section, name, JSON.stringify(options), begin, end), ifOver));
  } catch (error) {
    throw latest?.thrown ? latest.thrown[0] : error;
  }
}
