import { toParts, type Output } from "./output.js";

/** How a turn ends. */
export class Outcome {
  readonly #kind: string;
  readonly #message: Output | undefined;

  private constructor(kind: string, message: Output | undefined) {
    this.#kind = kind;
    this.#message = message;
  }

  /** The task is done. `message` goes in its final status; results belong in artifacts. */
  static completed(message?: Output): Outcome {
    return new Outcome("completed", message);
  }

  /** The task pauses in INPUT_REQUIRED. The answer starts its next turn. */
  static ask(question: Output): Outcome {
    return new Outcome("ask", question);
  }

  /** The task pauses in AUTH_REQUIRED. The caller's next message starts its next turn. */
  static needAuth(instructions: Output): Outcome {
    return new Outcome("needAuth", instructions);
  }

  /** The task pauses in AUTH_REQUIRED with its streams open, for the application to resume it. */
  static awaitAuth(instructions: Output): Outcome {
    return new Outcome("awaitAuth", instructions);
  }

  /** The agent declines the task. */
  static rejected(reason: Output): Outcome {
    return new Outcome("rejected", reason);
  }

  /** The task fails, for a reason that the caller is told. */
  static failed(reason: Output): Outcome {
    return new Outcome("failed", reason);
  }

  /** @internal */
  async toEngine(): Promise<[kind: string, parts?: string]> {
    if (this.#message === undefined && this.#kind === "completed") return [this.#kind];
    return [this.#kind, JSON.stringify(await toParts(this.#message as Output))];
  }
}
