import type { Run } from "../generated/worker/engine.js";
import { fromEngine, toEngine } from "./failure.js";

/** One call of `run` or `reply`, from its start until the engine has no more use for it. */
export class Session {
  /** What the engine waits for. */
  readonly result: Promise<string | undefined>;
  #run: Run | undefined;
  #controller: AbortController | undefined;
  #reason: DOMException | undefined;

  constructor(run: Run, call: (session: Session) => Promise<string | undefined>) {
    this.#run = run;
    // The agent starts once the engine has returned, so its code is never on top of the engine's.
    this.result = Promise.resolve(this)
      .then(call)
      .catch((error: unknown) => Promise.reject(toEngine(error)));
  }

  /** Made at first use, since most runs never need one. */
  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (!this.#run) this.#controller.abort(this.#over());
    return this.#controller.signal;
  }

  /** Calls the engine, or throws the signal's reason if the session is over. */
  call<T>(use: (run: Run) => T): T {
    if (!this.#run) throw this.#over();
    try {
      return use(this.#run);
    } catch (thrown) {
      throw fromEngine(thrown);
    }
  }

  /** Waits for the engine. If the session ends first, the result is that of `ifOver`. */
  async wait<T>(use: (run: Run) => Promise<T | null>, ifOver?: () => Promise<never>): Promise<T> {
    const result = await this.call(use).catch((thrown: unknown) => Promise.reject(fromEngine(thrown)));
    if (result !== null) return result;
    if (ifOver) return ifOver();
    throw this.#over();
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
