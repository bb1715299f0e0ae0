import type { Metadata } from "../model.js";
import { ChunkWriter, type Source } from "./chunks.js";
import type { Output } from "./output.js";
import type { Session } from "./session.js";

/** How an artifact is described, and how its chunks are kept. */
export interface ArtifactOptions {
  description?: string | undefined;
  /** For each part that has none of its own, such as `text/markdown`. */
  mediaType?: string | undefined;
  metadata?: Metadata | undefined;
  /** An id of your own. The artifact replaces any that the task has under that id. */
  id?: string | undefined;
  /** Makes chunks of text that follow one another one part, where each would be a part. */
  joinText?: boolean | undefined;
  /**
   * Ends the artifact with an update that repeats it whole, for frameworks that keep only that. It
   * is sent at `finish`, or when the step or the turn ends.
   */
  closeWhole?: boolean | undefined;
}

const TEXTUAL = /^\s*text\/|[/+](json|ndjson|x-ndjson|xml|yaml|toml)\s*(;|$)/i;

/** Writes one artifact, a chunk at a time. Each chunk is stored before anyone sees it. */
export class ArtifactWriter {
  readonly #chunks: ChunkWriter;

  /** @internal */
  constructor(session: Session, section: number, name: string, options: ArtifactOptions, signal: () => AbortSignal) {
    const [title, settings] = [String(name), JSON.stringify(options)];
    const id = session.call((run) => run.artifact(section, title, settings));
    const isText = TEXTUAL.test(options.mediaType ?? "");
    this.#chunks = new ChunkWriter(session, (run, ...chunk) => run.write(id, ...chunk), isText, signal);
  }

  /**
   * Appends a chunk, or each chunk of a source as it comes. A source's bytes are read as UTF-8 if
   * the artifact's media type is textual. When the turn is over, the source is canceled.
   */
  async write(content: Output | Source): Promise<void> {
    await this.#chunks.write(content);
  }

  /** Replaces all that has been written. */
  async replace(content: Output): Promise<void> {
    await this.#chunks.emit(content, true, false);
  }

  /** Appends a chunk, and tells clients that the artifact is whole. Its task's end does that too. */
  async finish(content: Output): Promise<void> {
    await this.#chunks.emit(content, false, true);
  }
}
