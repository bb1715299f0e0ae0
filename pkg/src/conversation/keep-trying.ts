import type { Notice } from "../client/settings.js";
import { A2AError, type ErrorCode } from "../error.js";

/** How to follow or stop the tries of `keepTrying`. */
export interface KeepTryingOptions {
  /** Stops trying, and rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Hears the cause of each failure, and `undefined` when the trying is over. */
  onReconnecting?: ((cause: A2AError | undefined) => void) | undefined;
}

const PASSING: ErrorCode[] = ["NETWORK", "TIMEOUT", "OUTCOME_UNKNOWN", "UNAVAILABLE", "RESOURCE_EXHAUSTED"];
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 30_000;
/** A timer of more than 2^31 ms fires at once. */
const LONGEST_ASKED_WAIT_MS = 86_400_000;

/**
 * Repeats a call for as long as the agent cannot be reached: slowly, and at once when the browser
 * is online or visible again. The call must be safe to repeat, as `connect` and `getTask` are.
 */
export async function keepTrying<T>(
  call: (options: { signal: AbortSignal }) => Promise<T>,
  options: KeepTryingOptions = {},
): Promise<T> {
  const attempts = new Reconnection(options).follow(async function* ({ signal }) {
    yield await call({ signal });
  });
  const { value } = await attempts.next();
  await attempts.return();
  return value as T;
}

/** @internal Whether the same request may succeed later. */
export function isPassing(error: unknown): error is A2AError {
  return error instanceof A2AError && PASSING.includes(error.code);
}

/** @internal */
export interface Attempt {
  signal: AbortSignal;
  onNotice(notice: Notice): void;
}

/** @internal Makes one attempt after another, and says when it is between two that worked. */
export class Reconnection {
  #options: KeepTryingOptions;
  #mayRepeat: (cause: A2AError) => boolean;
  #cause: A2AError | undefined;
  #attempt: AbortController | undefined;
  #endWait: (() => void) | undefined;
  /** A try that is under way at `tryNow` may have begun too early, so the wait after it is cut short too. */
  #isDue = false;

  constructor(options: KeepTryingOptions, mayRepeat: (cause: A2AError) => boolean = () => true) {
    this.#options = options;
    this.#mayRepeat = mayRepeat;
  }

  /** Cuts a wait short, unless the agent asked for it. */
  tryNow = (): void => {
    this.#isDue = this.#cause !== undefined;
    this.#endWait?.();
  };

  /** Gives up an attempt that is failing, for a new one. */
  startOver(): void {
    if (this.#cause && !this.#cause.retryAfterMs) this.#attempt?.abort();
  }

  async *follow<T>(attempt: (options: Attempt) => AsyncIterable<T>): AsyncGenerator<T, void> {
    const stop = this.#options.signal;
    const stopListening = whenBack(this.tryNow);
    let failures = 0;
    let last: unknown;
    try {
      for (;;) {
        stop?.throwIfAborted();
        const current = (this.#attempt = new AbortController());
        const signal = AbortSignal.any([current.signal, stop ?? []].flat());
        // Listeners may abort the call, which must not happen from inside it.
        const onNotice = (notice: Notice) => queueMicrotask(() => signal.aborted || this.#hear(notice));
        this.#endWait = undefined;
        try {
          for await (const value of attempt({ signal, onNotice })) {
            failures = 0;
            this.#report(undefined);
            yield value;
          }
          return;
        } catch (thrown) {
          if (signal.aborted) continue;
          // The very same error comes from a promise that has rejected, and always will.
          if (!isPassing(thrown) || thrown === last || !this.#mayRepeat(thrown)) throw thrown;
          last = thrown;
          this.#wait(thrown, thrown.retryAfterMs ? undefined : () => current.abort());
          await sleep(Math.max(backoff(failures++), Math.min(thrown.retryAfterMs ?? 0, LONGEST_ASKED_WAIT_MS)), signal);
        }
      }
    } finally {
      this.#attempt?.abort();
      stopListening();
      this.#report(undefined);
    }
  }

  /** The client's own retries, inside one attempt. They continue a stream from where it was cut. */
  #hear(notice: Notice): void {
    if (notice.type === "reconnected") this.#report(undefined);
    if (notice.type === "retrying") this.#wait(notice.error, notice.retryNow);
  }

  #wait(cause: A2AError, end: (() => void) | undefined): void {
    this.#endWait = end;
    if (this.#isDue) end?.();
    this.#isDue = false;
    this.#report(cause);
  }

  #report(cause: A2AError | undefined): void {
    if (cause === this.#cause) return;
    this.#cause = cause;
    this.#options.onReconnecting?.(cause);
  }
}

/** Jitter keeps the callers of a restarted agent from returning at once. */
function backoff(failures: number): number {
  return Math.min(FIRST_WAIT_MS * 2 ** failures, LONGEST_WAIT_MS) * (1 - Math.random() / 4);
}

/** Ends early, without an error, at an abort. */
function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, signal.aborted ? 0 : ms);
    signal.addEventListener("abort", () => resolve(clearTimeout(timer)));
  });
}

/** Node has neither event, and a worker has no document. */
function whenBack(listener: () => void): () => void {
  const listening = new AbortController();
  const { signal } = listening;
  globalThis.addEventListener?.("online", listener, { signal });
  globalThis.document?.addEventListener("visibilitychange", () => document.hidden || listener(), { signal });
  return () => listening.abort();
}
