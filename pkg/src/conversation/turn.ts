import type { SendOptions } from "../client/agent.js";
import type { A2AError } from "../error.js";
import type { Message, Task } from "../model.js";
import { OutputTracker, TextTracker, type TextPiece } from "../content/pieces.js";
import type { Update } from "../boundary/updates.js";
import { isActive } from "./task-state.js";

/** One message of a conversation, and what came of it. */
export interface Turn {
  /** What was sent. */
  message: Message;
  /** The task as this turn left it. An answer to a question shares it with the turn before. */
  task?: Task | undefined;
  /** The agent's direct reply, where it made no task or left its task unfinished. */
  reply?: Message | undefined;
  /** The answer's text so far, without that of earlier turns. */
  text: string;
  /** What the agent has said while it works, until there is `text`. Some stream their tokens this way. */
  draft?: string | undefined;
  /** The text that the agent marked as its model's reasoning. */
  reasoning?: string | undefined;
  /** Why the turn broke off. A task that failed is not an error: see its status. */
  error?: A2AError | undefined;
  /** Parts that were too large to keep, and are absent. `resume` fetches them from the agent, if it still has them. */
  omitted?: OmittedPart[] | undefined;
  /** @internal What it takes to repeat the message, until the agent's first event. */
  unanswered?: { sentAt?: number | undefined; options: SendOptions } | undefined;
}

/** A part that a saved conversation left out, to save room. */
export interface OmittedPart {
  /** The message or artifact that lacks the part. */
  id: string;
  filename?: string | undefined;
  mediaType?: string | undefined;
}

/** @internal Folds updates into a turn. */
export class TurnBuilder {
  #turn: Turn;
  #textTracker: TextTracker;
  #reasoningTracker: OutputTracker;
  #text = new JoinedText();
  #reasoning = new JoinedText();
  #draft = "";

  constructor(turn: Turn, after: Task | undefined) {
    this.#turn = { ...turn, error: undefined };
    delete this.#turn.draft;
    delete this.#turn.reasoning;
    this.#textTracker = new TextTracker({ after });
    this.#reasoningTracker = new OutputTracker(after, "reasoning");
  }

  read(update: Update): Turn {
    const { event, task, interim } = update;
    if (interim?.type === "draft") this.#draft = (interim.replace ? "" : this.#draft) + interim.text;
    this.#turn = { ...this.#turn, task, reply: task ? undefined : event.message };
    const turn = this.#with(this.#textTracker.read(update), this.#reasoningTracker.read(update));
    if (this.#draft && !turn.text) turn.draft = this.#draft;
    return turn;
  }

  end(): Turn {
    const { task } = this.#turn;
    // The updates of an active task end only when the agent has had its last word.
    if (isActive(task)) this.#turn.reply = task?.status.message;
    return this.#with(this.#textTracker.end(), this.#reasoningTracker.end());
  }

  #with(textPieces: TextPiece[], reasoningPieces: TextPiece[]): Turn {
    const turn = { ...this.#turn, text: this.#text.add(textPieces) };
    const reasoning = this.#reasoning.add(reasoningPieces);
    if (reasoning) turn.reasoning = reasoning;
    return turn;
  }
}

/** Sections of text, with a blank line between them. */
class JoinedText {
  #sections = new Map<string, string>();
  #lastId: string | undefined;
  #whole = "";

  add(pieces: TextPiece[]): string {
    for (const { id, text, replace } of pieces) {
      const before = this.#sections.get(id);
      this.#sections.set(id, replace ? text : (before ?? "") + text);
      if (before === undefined) this.#lastId = id;
      if (!replace && id === this.#lastId) this.#whole += this.#whole && !before ? `\n\n${text}` : text;
      // `+` links strings where `join` would copy them.
      else this.#whole = [...this.#sections.values()].reduce((all, one) => (all && one ? all + "\n\n" + one : all || one));
    }
    return this.#whole;
  }
}
