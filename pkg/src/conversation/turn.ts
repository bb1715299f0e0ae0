import type { SendOptions } from "../client/agent.js";
import type { A2AError } from "../error.js";
import type { Message, Task } from "../model.js";
import { TextTracker, type TextPiece } from "../content/text.js";
import type { Update } from "../boundary/updates.js";

/** One message of a conversation, and what came of it. */
export interface Turn {
  /** What was sent. */
  message: Message;
  /** The task as this turn left it. An answer to a question shares it with the turn before. */
  task?: Task | undefined;
  /** The agent's direct reply, where it made no task. */
  reply?: Message | undefined;
  /** The answer's text so far, without that of earlier turns. */
  text: string;
  /** Why the turn broke off. A task that failed is not an error: see its status. */
  error?: A2AError | undefined;
  /** Parts that were too large to keep, and are absent. `resume` fetches them from the agent, if it still has them. */
  omitted?: OmittedPart[] | undefined;
  /** @internal What it takes to repeat the message, until the agent's first event. */
  unanswered?: { sentAt?: number | undefined; options: SendOptions } | undefined;
}

export interface OmittedPart {
  /** The message or artifact that lacks the part. */
  id: string;
  filename?: string | undefined;
  mediaType?: string | undefined;
}

/** @internal Folds updates into a turn. */
export class TurnBuilder {
  #turn: Turn;
  #tracker: TextTracker;
  #sections = new Map<string, string>();
  #lastId: string | undefined;

  constructor(turn: Turn, after: Task | undefined) {
    this.#turn = { ...turn, text: "", error: undefined };
    this.#tracker = new TextTracker(after);
  }

  read(update: Update): Turn {
    const { event, task } = update;
    const text = this.#append(this.#tracker.read(update));
    return (this.#turn = { ...this.#turn, task, reply: task ? undefined : event.message, text });
  }

  end(): Turn {
    return { ...this.#turn, text: this.#append(this.#tracker.end()) };
  }

  #append(pieces: TextPiece[]): string {
    let whole = this.#turn.text;
    for (const { id, text, replace } of pieces) {
      const before = this.#sections.get(id);
      this.#sections.set(id, replace ? text : (before ?? "") + text);
      if (before === undefined) this.#lastId = id;
      if (replace || id !== this.#lastId) {
        whole = [...this.#sections.values()].filter(Boolean).join("\n\n");
      } else {
        whole += whole && !before ? `\n\n${text}` : text;
      }
    }
    return whole;
  }
}
