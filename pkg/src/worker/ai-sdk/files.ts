import type { FileUIPart, TextUIPart } from "ai";
import { toBase64 } from "../../boundary/base64.js";
import type { Part } from "../../model.js";
import type { Turn } from "../turn.js";

/** Most providers take no such file, and all take its text. */
const READ_AS_TEXT = /^text\/|[/+](json|xml|yaml|toml)\b/i;

/**
 * Each file as a model takes it, the latest first until `maxBytes` are used. For any other the model gets a note.
 * They are read here, under the agent's `fileUrls`, where the SDK would fetch any address.
 */
export async function readFiles(turn: Turn, files: Part[], maxBytes: number): Promise<Map<Part, FileUIPart | TextUIPart>> {
  const read = new Map<Part, FileUIPart | TextUIPart>();
  let left = maxBytes;
  for (const part of files.toReversed()) {
    const { filename = "file", mediaType = "application/octet-stream" } = part;
    const name = JSON.stringify(filename);
    try {
      const file = await readAtMost(await turn.fileStream(part), left);
      left -= file.size;
      if (READ_AS_TEXT.test(mediaType)) read.set(part, { type: "text", text: `The file ${name}:\n${await file.text()}` });
      else read.set(part, { type: "file", filename, mediaType, url: `data:${mediaType};base64,${toBase64(new Uint8Array(await file.arrayBuffer()))}` });
    } catch (error) {
      turn.signal.throwIfAborted();
      read.set(part, { type: "text", text: `The file ${name} could not be read: ${(error as Error).message}` });
    }
  }
  return read;
}

async function readAtMost(stream: ReadableStream<Uint8Array>, maxBytes: number): Promise<Blob> {
  const chunks: BlobPart[] = [];
  let size = 0;
  for await (const chunk of stream as unknown as AsyncIterable<Uint8Array<ArrayBuffer>>) {
    if ((size += chunk.length) > maxBytes) throw new RangeError("it is too large to give to the model");
    chunks.push(chunk);
  }
  return new Blob(chunks);
}
