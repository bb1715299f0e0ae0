import type { Metadata } from "../model.js";
import { asBytes, toParts, type Output } from "./output.js";
import type { Session } from "./session.js";

export interface ArtifactOptions {
  description?: string | undefined;
  /** For each part that has none of its own, such as `text/markdown`. */
  mediaType?: string | undefined;
  metadata?: Metadata | undefined;
}

/** Chunks that come one after another. */
export type Source = AsyncIterable<Output> | ReadableStream<Output> | Generator<Output>;

const TEXTUAL = /^\s*text\/|[/+](json|ndjson|x-ndjson|xml|yaml|toml)\s*(;|$)/i;

/** Writes one artifact, a chunk at a time. Each chunk is stored before anyone sees it. */
export class ArtifactWriter {
  readonly #session: Session;
  readonly #id: number;
  readonly #isText: boolean;
  #halfCharacter = "";

  /** @internal */
  constructor(session: Session, section: number, name: string, options: ArtifactOptions) {
    this.#session = session;
    this.#id = session.call((run) => run.artifact(section, String(name), JSON.stringify(options)));
    this.#isText = TEXTUAL.test(options.mediaType ?? "");
  }

  /**
   * Appends a chunk, or each chunk of a source as it comes. A source's bytes are read as UTF-8 if
   * the artifact's media type is textual. When the turn is over, the source is canceled.
   */
  async write(content: Output | Source): Promise<void> {
    await (isSource(content) ? this.#drain(content) : this.#emit(content));
  }

  /** Replaces all that has been written. */
  async replace(content: Output): Promise<void> {
    await this.#emit(content, true, false);
  }

  /** Appends a chunk, and tells clients that the artifact is whole. Its task's end does that too. */
  async finish(content: Output): Promise<void> {
    await this.#emit(content, false, true);
  }

  /** Gives a promise only when there is something to wait for. */
  #emit(content: Output, replaces = false, last = false): Promise<unknown> | undefined {
    const parts = typeof content === "string" ? this.#wholeCharacters(content, replaces) : toParts(content);
    if (parts instanceof Promise) return parts.then((read) => this.#emit(read, replaces, last));
    const pause = this.#session.call((run) =>
      typeof parts === "string"
        ? run.writeText(this.#id, parts, replaces, last)
        : run.writeParts(this.#id, JSON.stringify(parts), replaces, last),
    );
    return pause && this.#session.wait(() => pause);
  }

  /** Text cut by index can end in half of a surrogate pair, which UTF-8 cannot hold alone. */
  #wholeCharacters(chunk: string, replaces: boolean): string {
    const text = replaces ? chunk : this.#halfCharacter + chunk;
    const endsInHalf = (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800;
    this.#halfCharacter = endsInHalf ? text.slice(-1) : "";
    return endsInHalf ? text.slice(0, -1) : text;
  }

  async #drain(source: Source): Promise<void> {
    const decoder = this.#isText ? new TextDecoder() : undefined;
    for await (const chunk of source instanceof ReadableStream ? this.#read(source) : source) {
      const bytes = decoder && asBytes(chunk);
      const content = bytes ? decoder.decode(bytes, { stream: true }) : chunk;
      const pause = content === "" ? undefined : this.#emit(content);
      if (pause) await pause;
    }
    const rest = decoder?.decode();
    if (rest) await this.#emit(rest);
  }

  /** A stream that has gone quiet is canceled too, which iterating over it would not do. */
  async *#read(stream: ReadableStream<Output>): AsyncGenerator<Output> {
    const { signal } = this.#session;
    const reader = stream.getReader();
    const cancel = () => void reader.cancel(signal.reason).catch(() => {});
    signal.addEventListener("abort", cancel);
    try {
      while (!signal.aborted) {
        const { done, value } = await reader.read();
        if (done) break;
        yield value;
      }
      signal.throwIfAborted();
    } finally {
      signal.removeEventListener("abort", cancel);
      cancel();
    }
  }
}

function isSource(content: Output | Source): content is Source {
  if (typeof content !== "object" || content === null) return false;
  return content instanceof ReadableStream || Symbol.asyncIterator in content || "next" in content;
}
