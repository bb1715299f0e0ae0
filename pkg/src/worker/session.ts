import type { Run } from "../generated/worker/engine.js";
import { fromEngine, toEngine } from "./failure.js";
import { inSection } from "./sections.js";
import { ensureStackRoom } from "./stack.js";

/** An object can have 10,000 timers. Past that the engine could not set its own. */
const MOST_SLEEPS = 5000;

/** One call of `run` or `reply`, from its start until the engine has no more use for it. */
export class Session {
  /** What the engine waits for. */
  readonly result: Promise<unknown>;
  #run: Run | undefined;
  #controller: AbortController | undefined;
  #reason: DOMException | undefined;
  #sleeps = 0;

  constructor(run: Run, call: (session: Session) => Promise<unknown>) {
    this.#run = run;
    // The agent starts once the engine has returned, so its code is never on top of the engine's.
    this.result = Promise.resolve()
      .then(() => inSection(this, 0, () => call(this)))
      .catch((error: unknown) => Promise.reject(toEngine(error)));
  }

  get isOver(): boolean {
    return !this.#run;
  }

  /** Made at first use, since most runs never need one. */
  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (!this.#run) this.#controller.abort(this.#over());
    return this.#controller.signal;
  }

  /** Calls the engine at once, or throws the signal's reason if the session is over. */
  call<T>(use: (run: Run) => T): T {
    ensureStackRoom();
    return this.#enter(use);
  }

  /**
   * Calls the engine from a fresh stack, in the order of these calls, and waits for it. If the
   * session ends first, the result is that of `ifOver`.
   */
  async wait<T>(use: (run: Run) => Promise<T | null> | T, ifOver?: () => Promise<never>): Promise<T> {
    await undefined;
    const begun = this.#enter(use);
    const result = begun instanceof Promise ? await begun.catch((thrown: unknown) => Promise.reject(fromEngine(thrown))) : begun;
    if (result !== null) return result;
    if (ifOver) return ifOver();
    throw this.#over();
  }

  /** `wait`, for a call that sets a timer. */
  async sleep<T>(use: (run: Run) => Promise<T | null>, ifOver?: () => Promise<never>): Promise<T> {
    if (this.#sleeps >= MOST_SLEEPS) throw new RangeError(`A turn can have at most ${MOST_SLEEPS} sleeps at once`);
    this.#sleeps += 1;
    return this.wait(use, ifOver).finally(() => (this.#sleeps -= 1));
  }

  #enter<T>(use: (run: Run) => T): T {
    if (!this.#run) throw this.#over();
    try {
      return use(this.#run);
    } catch (thrown) {
      throw fromEngine(thrown);
    }
  }

  end(): void {
    this.#run?.free();
    this.#run = undefined;
    const controller = this.#controller;
    // Listeners are the agent's code too.
    if (controller) queueMicrotask(() => controller.abort(this.#over()));
  }

  #over(): DOMException {
    return (this.#reason ??= new DOMException("The turn is over", "AbortError"));
  }
}
