import { toParts, type Output, type Status } from "./output.js";

/** How long a pause may last. */
export interface PauseOptions {
  /** If nobody has ended the pause after this long, the next turn starts with `turn.timedOut` set. */
  timeoutMs?: number | undefined;
}

/** How long a question stays open, and what answers it takes. */
export interface QuestionOptions extends PauseOptions {
  /**
   * Makes the question a form. An answer's data must fit this JSON Schema, or it is refused with the
   * field's name, and the task stays paused. An answer in plain text still arrives.
   */
  schema?: object | undefined;
}

type Kind = "completed" | "ask" | "needAuth" | "awaitAuth" | "rejected" | "failed" | "canceled";

/** How a turn ends. */
export class Outcome {
  readonly #kind: Kind;
  /** What the status holds. Reading a `Blob` for it takes time. */
  readonly #status: () => unknown;
  readonly #timeoutMs: number | undefined;
  readonly #schema: string | undefined;

  private constructor(kind: Kind, status: () => unknown, { timeoutMs, schema }: QuestionOptions = {}) {
    this.#kind = kind;
    this.#status = status;
    this.#timeoutMs = timeoutMs === undefined ? undefined : Number(timeoutMs);
    this.#schema = JSON.stringify(schema);
  }

  /** The task is done. `message` goes in its final status; results belong in artifacts. */
  static completed(message?: Output): Outcome {
    return new Outcome("completed", () => (message === undefined ? undefined : toParts(message)));
  }

  /** The task pauses in INPUT_REQUIRED. The answer starts its next turn. */
  static ask(question: Output, options?: QuestionOptions): Outcome {
    return new Outcome("ask", () => toParts(question), options);
  }

  /** The task pauses in AUTH_REQUIRED. The caller's next message starts its next turn. */
  static needAuth(instructions: Output, options?: PauseOptions): Outcome {
    return new Outcome("needAuth", () => toParts(instructions), options);
  }

  /** The task pauses in AUTH_REQUIRED with its streams open, for the application to resume it. */
  static awaitAuth(instructions: Output, options?: PauseOptions): Outcome {
    return new Outcome("awaitAuth", () => toParts(instructions), options);
  }

  /** The agent declines the task. */
  static rejected(reason: Output): Outcome {
    return new Outcome("rejected", () => toParts(reason));
  }

  /** The task fails, for a reason that the caller is told. */
  static failed(reason: Output): Outcome {
    return new Outcome("failed", () => toParts(reason));
  }

  /** @internal An ending as another framework made it. */
  static raw(kind: Kind, status: Status): Outcome {
    return new Outcome(kind, () => status);
  }

  /** @internal */
  async toEngine(): Promise<[kind: string, status: string | undefined, timeoutMs: number | undefined, schema: string | undefined]> {
    return [this.#kind, JSON.stringify(await this.#status()), this.#timeoutMs, this.#schema];
  }
}
