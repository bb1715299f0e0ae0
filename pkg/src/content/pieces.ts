// Turns updates into the changes of a text, for showing it as it grows.
import type { Update } from "../boundary/updates.js";
import type { Task } from "../model.js";
import { closingOf, reasoningOf, textOf } from "./text.js";

/** A piece of an answer's text, as it arrives. */
export interface TextPiece {
  /** The artifact or message that the text belongs to, or `"draft"` if it began as one. */
  id: string;
  text: string;
  /** Whether `text` takes the place of all that came before under this id. */
  replace: boolean;
}

/** Which text `textPieces` gives. */
export interface TextOptions {
  /** The task before this turn. Text that it already held is not given again. */
  after?: Task | undefined;
  /**
   * Also gives what the agent says while it works, since some stream their tokens that way. The
   * answer goes on from that draft, or replaces it if it was only progress.
   */
  live?: boolean | undefined;
}

const DRAFT = "draft";

/**
 * An answer's text, each piece once even across reconnections: the artifacts as they grow, then
 * the direct reply or the message that ends the turn. A request for authorisation comes at once,
 * and is taken back if the task goes on.
 */
export async function* textPieces(
  updates: AsyncIterable<Update> | Iterable<Update>,
  options: TextOptions = {},
): AsyncGenerator<TextPiece, void, undefined> {
  const tracker = new TextTracker(options);
  for await (const update of updates) yield* tracker.read(update);
  yield* tracker.end();
}

/** @internal Follows the text of the artifacts and the closing message, or their reasoning. */
export class OutputTracker {
  #textOf: typeof textOf;
  #given = new Map<string, string>();
  #last: Update | undefined;
  /** Whether all the output is that of earlier turns. */
  #isOld = false;

  constructor(after: Task | undefined, kind: "text" | "reasoning") {
    this.#textOf = kind === "text" ? textOf : reasoningOf;
    if (after) this.#isOld = this.#readSnapshot(after).length > 0;
  }

  read(update: Update): TextPiece[] {
    this.#last = update;
    const pieces = this.#readEvent(update);
    if (pieces.length > 0) this.#isOld = false;
    return pieces;
  }

  end(): TextPiece[] {
    const { event, task } = this.#last ?? {};
    // To say again what an earlier turn said is no repeat.
    const closing = task ? (closingOf(task) ?? (this.#isOld ? task.status.message : undefined)) : event?.message;
    return closing ? change(closing.messageId, "", this.#textOf(closing)) : [];
  }

  #readEvent({ event }: Update): TextPiece[] {
    if (event.task) return this.#readSnapshot(event.task);
    if (!event.artifactUpdate) return [];
    const { artifact, append } = event.artifactUpdate;
    const id = artifact.artifactId;
    const text = this.#textOf(artifact);
    if (!append) return this.#set(id, text);
    if (!text) return [];
    this.#given.set(id, (this.#given.get(id) ?? "") + text);
    return [{ id, text, replace: false }];
  }

  #readSnapshot({ artifacts = [] }: Task): TextPiece[] {
    const texts = new Map([...this.#given.keys()].map((id) => [id, ""]));
    for (const artifact of artifacts) texts.set(artifact.artifactId, this.#textOf(artifact));
    return [...texts].flatMap(([id, text]) => this.#set(id, text));
  }

  #set(id: string, text: string): TextPiece[] {
    const given = this.#given.get(id) ?? "";
    this.#given.set(id, text);
    return change(id, given, text);
  }
}

/** @internal Follows the answer's text, and the interim text that stands in for it. */
export class TextTracker {
  #output: OutputTracker;
  #live: boolean | undefined;
  #draft = "";
  /** The section whose text took the draft's place. */
  #heir: string | undefined;
  #instructions: TextPiece | undefined;

  constructor({ after, live }: TextOptions) {
    this.#output = new OutputTracker(after, "text");
    this.#live = live;
  }

  read(update: Update): TextPiece[] {
    const { task, interim } = update;
    const pieces = this.#overDraft(this.#output.read(update));
    if (this.#instructions && (interim || task?.status.state !== "TASK_STATE_AUTH_REQUIRED")) {
      pieces.unshift(...change(this.#instructions.id, this.#instructions.text, ""));
      this.#instructions = undefined;
    }
    if (interim?.type === "instructions" && task) {
      this.#instructions = { id: closingOf(task)?.messageId ?? interim.type, text: interim.text, replace: false };
      pieces.push({ ...this.#instructions });
    } else if (interim && this.#live && !this.#heir) {
      const { text, replace } = interim;
      pieces.push(...change(DRAFT, replace ? this.#draft : "", text));
      this.#draft = replace ? text : this.#draft + text;
    }
    return pieces;
  }

  end(): TextPiece[] {
    const closing = this.#output.end().filter(({ text }) => text !== this.#instructions?.text);
    return [...this.#overDraft(closing), ...change(DRAFT, this.#draft, "")];
  }

  #overDraft(pieces: TextPiece[]): TextPiece[] {
    if (!this.#draft && !this.#heir) return pieces;
    return pieces.flatMap((piece) => {
      const draft = this.#draft;
      if (!draft || !piece.text) return piece.id === this.#heir ? { ...piece, id: DRAFT } : piece;
      [this.#draft, this.#heir] = ["", piece.id];
      return change(DRAFT, draft, piece.text);
    });
  }
}

function change(id: string, before: string, text: string): TextPiece[] {
  if (!text.startsWith(before)) return [{ id, text, replace: true }];
  return text === before ? [] : [{ id, text: text.slice(before.length), replace: false }];
}
