import type { Run } from "../generated/worker/engine.js";
import { asBytes, toParts, type Output } from "./output.js";
import { currentSection } from "./sections.js";
import type { Session } from "./session.js";

/** Chunks that come one after another. */
export type Source = AsyncIterable<Output> | ReadableStream<Output> | Generator<Output>;

/** `content` is text, or else the JSON of parts. `from` is the section whose code is writing. */
type Send = (run: Run, content: string, isText: boolean, from: number, replaces: boolean, last: boolean) => Promise<unknown> | undefined;

/** @internal Turns what an agent writes into chunks for the engine. */
export class ChunkWriter {
  readonly #session: Session;
  readonly #signal: () => AbortSignal;
  readonly #send: Send;
  readonly #isText: boolean;
  #halfCharacter = "";

  /** `isText` says that a source's bytes are UTF-8. `signal` cancels a source. */
  constructor(session: Session, send: Send, isText: boolean, signal: () => AbortSignal) {
    this.#session = session;
    this.#signal = signal;
    this.#send = send;
    this.#isText = isText;
  }

  write(content: Output | Source): Promise<unknown> {
    return isSource(content) ? this.#drain(content) : this.emit(content);
  }

  emit(content: Output, replaces = false, last = false): Promise<unknown> {
    const parts = typeof content === "string" ? this.#wholeCharacters(content, replaces, last) : toParts(content);
    if (parts instanceof Promise) return parts.then((read) => this.emit(read, replaces, last));
    const isText = typeof parts === "string";
    const chunk = isText ? parts : JSON.stringify(parts);
    return this.#session.wait((run) => this.#send(run, chunk, isText, currentSection(this.#session), replaces, last));
  }

  /** Text cut by index can end in half of a surrogate pair, which UTF-8 cannot hold alone. */
  #wholeCharacters(chunk: string, replaces: boolean, last: boolean): string {
    const text = replaces ? chunk : this.#halfCharacter + chunk;
    const endsInHalf = !last && (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800;
    this.#halfCharacter = endsInHalf ? text.slice(-1) : "";
    return endsInHalf ? text.slice(0, -1) : text;
  }

  async #drain(source: Source): Promise<void> {
    const decoder = this.#isText ? new TextDecoder() : undefined;
    for await (const chunk of source instanceof ReadableStream ? this.#read(source) : source) {
      const bytes = decoder && asBytes(chunk);
      const content = bytes ? decoder.decode(bytes, { stream: true }) : chunk;
      if (content !== "") await this.emit(content);
    }
    const rest = decoder?.decode();
    if (rest) await this.emit(rest);
  }

  /** A stream that has gone quiet is canceled too, which iterating over it would not do. */
  async *#read(stream: ReadableStream<Output>): AsyncGenerator<Output> {
    const signal = this.#signal();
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
