import type { Part } from "../model.js";
import type { Session } from "./session.js";

/** What a stored file is made from. */
export type FileSource = ReadableStream<Uint8Array> | Blob;

/** What a stored file is called. A `File` or a `Blob` has its own. */
export interface StoreFileOptions {
  filename?: string | undefined;
  mediaType?: string | undefined;
}

/** The engine copies each piece into its own memory, and small ones cost it time. */
const PIECE_BYTES = 256 << 10;

function evenPieces(): TransformStream<Uint8Array, Uint8Array> {
  let [piece, filled] = [new Uint8Array(PIECE_BYTES), 0];
  return new TransformStream({
    transform(chunk, controller) {
      if (!(chunk instanceof Uint8Array)) throw new TypeError("A file's stream must give bytes");
      for (let rest = chunk; rest.length > 0; ) {
        const taken = rest.subarray(0, PIECE_BYTES - filled);
        piece.set(taken, filled);
        [rest, filled] = [rest.subarray(taken.length), filled + taken.length];
        if (filled < PIECE_BYTES) return;
        controller.enqueue(piece);
        [piece, filled] = [new Uint8Array(PIECE_BYTES), 0];
      }
    },
    flush: (controller) => controller.enqueue(piece.subarray(0, filled)),
  });
}

/** @internal */
export async function storeFile(session: Session, source: FileSource, options: StoreFileOptions): Promise<Part> {
  const { filename = source instanceof File ? source.name : "", mediaType = source instanceof Blob ? source.type : "" } = options;
  const stream = (source instanceof Blob ? source.stream() : source).pipeThrough(evenPieces());
  return JSON.parse(await session.wait((run) => run.storeFile(stream, String(filename), String(mediaType))));
}
