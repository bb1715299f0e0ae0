/** What an error can tell a step that has retries. Any error with these members is obeyed. */
export interface RetryAdvice {
  /** `false` forbids another attempt. */
  retry?: boolean | undefined;
  /** How long to wait before the next attempt, in place of the backoff. */
  retryAfterMs?: number | undefined;
}

/** An error for the log, with advice for the step that throws it. */
export class StepError extends Error implements RetryAdvice {
  override readonly name: string = "StepError";
  declare readonly retry?: boolean;
  declare readonly retryAfterMs?: number;

  constructor(message?: string, options: ErrorOptions & RetryAdvice = {}) {
    super(message, options);
    if (options.retry !== undefined) this.retry = options.retry;
    if (options.retryAfterMs !== undefined) this.retryAfterMs = options.retryAfterMs;
  }
}

/**
 * An error whose message is safe to show to the caller. Any thrown error fails its task and goes
 * to the log, but the caller is told only that the agent failed.
 */
export class Failure extends StepError {
  override readonly name = "Failure";
}

/** A failure as crates/server/src/base/failure.rs has it. */
interface EngineFailure {
  text: string;
  public: boolean;
  final?: boolean;
  timedOut?: boolean;
  retryAfterMs?: number | undefined;
  /** The JSON of a `Thrown`. */
  thrown?: string | undefined;
}

/** What a rerun is given of a thrown value. This is stored format. */
type Thrown = { error: { name: string; message: string } } | { value?: unknown };

const STORED_CHARACTERS = 8192;
const CLASSES = { Failure, StepError, TypeError, RangeError, SyntaxError };

/** @internal For the log: the stack, with those of its causes. It never throws. */
export function describe(thrown: unknown, depth = 0): string {
  try {
    if (!(thrown instanceof Error)) {
      return typeof thrown === "object" ? JSON.stringify(thrown) : String(thrown);
    }
    const text = thrown.stack?.includes(thrown.message) ? thrown.stack : String(thrown);
    const hasCause = thrown.cause !== undefined && depth < 4;
    return hasCause ? `${text}\ncaused by ${describe(thrown.cause, depth + 1)}` : text;
  } catch {
    return "a value that cannot be described";
  }
}

/** @internal It never throws. */
export function toEngine(thrown: unknown): string {
  const isPublic = thrown instanceof Failure;
  const failure: EngineFailure = { text: isPublic ? thrown.message : describe(thrown), public: isPublic };
  try {
    const { retry, retryAfterMs } = Object(thrown) as RetryAdvice;
    failure.final = retry === false;
    if (Number.isSafeInteger(Math.ceil(retryAfterMs ?? NaN))) failure.retryAfterMs = Math.ceil(retryAfterMs ?? 0);
    failure.thrown = toStored(thrown);
  } catch {
    // A value that JSON cannot hold, or whose getters throw, is known by its text alone.
  }
  return JSON.stringify(failure);
}

/** An error keeps its name, its message and those of its own members that are plain values. */
function toStored(thrown: unknown): string | undefined {
  const isPlain = ([, value]: [string, unknown]) => typeof value !== "object" && String(value).length <= 1024;
  const stored: Thrown =
    thrown instanceof Error
      ? { error: { ...Object.fromEntries(Object.entries(thrown).filter(isPlain)), name: thrown.name, message: thrown.message.slice(0, STORED_CHARACTERS) } }
      : { value: thrown };
  const json = JSON.stringify(stored);
  return json.length <= 8 * STORED_CHARACTERS ? json : undefined;
}

/** @internal */
export function fromEngine(thrown: unknown): unknown {
  if (typeof thrown !== "string") return thrown;
  const failure: EngineFailure = JSON.parse(thrown);
  if (failure.timedOut) return new DOMException(failure.text, "TimeoutError");
  if (failure.thrown === undefined) {
    return Object.assign(failure.public ? new Failure(failure.text) : new Error(failure.text), failure.final && { retry: false });
  }
  const stored: Thrown = JSON.parse(failure.thrown);
  if (!("error" in stored)) return stored.value;
  const { name, message, ...members } = stored.error;
  const Class = failure.public ? Failure : Object.hasOwn(CLASSES, name) ? CLASSES[name as "TypeError"] : Error;
  // The log is to show where it was first thrown.
  return Object.assign(new Class(message), members, { name }, !failure.public && { stack: failure.text });
}
