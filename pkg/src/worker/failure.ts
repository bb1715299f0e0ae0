/**
 * An error whose message is safe to show to the caller. Any thrown error fails its task and goes
 * to the log, but the caller is told only that the agent failed.
 */
export class Failure extends Error {
  override readonly name = "Failure";
}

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

/** @internal */
export function toEngine(thrown: unknown): string {
  const isPublic = thrown instanceof Failure;
  return JSON.stringify({ text: isPublic ? thrown.message : describe(thrown), public: isPublic });
}

/** @internal */
export function fromEngine(thrown: unknown): unknown {
  if (typeof thrown !== "string") return thrown;
  const failure: { text: string; public: boolean } = JSON.parse(thrown);
  return failure.public ? new Failure(failure.text) : new Error(failure.text);
}
