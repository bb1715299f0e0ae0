import type { Part } from "../model.js";
import type { Session } from "./session.js";

/** What a stored file is made from. */
export type FileSource = ReadableStream<Uint8Array> | Blob;

/** What a stored file is called. A `File` or a `Blob` has its own. */
export interface FileOptions {
  filename?: string | undefined;
  mediaType?: string | undefined;
}

/** The engine copies each piece into its own memory. */
const PIECE_BYTES = 1 << 20;

/** @internal */
export async function storeFile(session: Session, source: FileSource, options: FileOptions): Promise<Part> {
  const { filename = source instanceof File ? source.name : "", mediaType = source instanceof Blob ? source.type : "" } = options;
  const pieces = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      if (!(chunk instanceof Uint8Array)) throw new TypeError("A file's stream must give bytes");
      for (let at = 0; at < chunk.length; at += PIECE_BYTES) controller.enqueue(chunk.subarray(at, at + PIECE_BYTES));
    },
  });
  const stream = (source instanceof Blob ? source.stream() : source).pipeThrough(pieces);
  return JSON.parse(await session.wait((run) => run.storeFile(stream, String(filename), String(mediaType))));
}
