import type { Artifact, Message, Part, SendMessageResponse, Task } from "../model.js";
import type { Update } from "../boundary/updates.js";

export interface TextPiece {
  /** The artifact or message that the text belongs to. */
  id: string;
  text: string;
  /** Whether `text` takes the place of all that came before under this id. */
  replace: boolean;
}

export interface TextOptions {
  /** The task before this turn. Text that it already held is not given again. */
  after?: Task | undefined;
}

/** The text of a message, an artifact, a task (artifacts, then status message) or a reply. */
export function textOf(source: Message | Artifact | Task | SendMessageResponse): string {
  if ("parts" in source) return joinText(source.parts, "artifactId" in source ? "" : "\n");
  if (!("status" in source)) return textOf(source.task ?? source.message);
  const sections = [...(source.artifacts ?? []), source.status.message ?? []].flat();
  return sections.map(textOf).filter(Boolean).join("\n\n");
}

/**
 * An answer's text, each piece once even across reconnections: the artifacts as they grow, then
 * the direct reply or the status message that ends the turn.
 */
export async function* textPieces(
  updates: AsyncIterable<Update>,
  options: TextOptions = {},
): AsyncGenerator<TextPiece, void, undefined> {
  const tracker = new TextTracker(options.after);
  for await (const update of updates) yield* tracker.read(update);
  yield* tracker.end();
}

/** @internal */
export class TextTracker {
  #given = new Map<string, string>();
  #closing: Message | undefined;

  constructor(after: Task | undefined) {
    if (after) this.#readSnapshot(after);
  }

  read({ event, task }: Update): TextPiece[] {
    this.#closing = task ? task.status.message : event.message;
    if (event.task) return this.#readSnapshot(event.task);
    if (!event.artifactUpdate) return [];
    const { artifact, append } = event.artifactUpdate;
    const id = artifact.artifactId;
    const text = textOf(artifact);
    if (!append) return this.#set(id, text);
    this.#given.set(id, (this.#given.get(id) ?? "") + text);
    return text ? [{ id, text, replace: false }] : [];
  }

  end(): TextPiece[] {
    const text = this.#closing && textOf(this.#closing);
    return this.#closing && text ? [{ id: this.#closing.messageId, text, replace: false }] : [];
  }

  #readSnapshot({ artifacts = [] }: Task): TextPiece[] {
    const texts = new Map([...this.#given.keys()].map((id) => [id, ""]));
    for (const artifact of artifacts) texts.set(artifact.artifactId, textOf(artifact));
    return [...texts].flatMap(([id, text]) => this.#set(id, text));
  }

  #set(id: string, text: string): TextPiece[] {
    const given = this.#given.get(id) ?? "";
    this.#given.set(id, text);
    if (!text.startsWith(given)) return [{ id, text, replace: true }];
    return text === given ? [] : [{ id, text: text.slice(given.length), replace: false }];
  }
}

function joinText(parts: readonly Part[], separator: string): string {
  return parts.flatMap((part) => part.text ?? []).join(separator);
}
