import type { PartInit } from "../content/message.js";
import { toBase64 } from "../generated/worker/engine.js";
import type { Message, Metadata, Part } from "../model.js";
import { ensureStackRoom } from "./stack.js";

/** One part or several. A string is text, and a `Blob`, a `File` or bytes are a file. */
export type Output = PartInit | readonly PartInit[];

/** @internal A status's message, kept as it is given, and its event's metadata. */
export interface Status {
  message?: Message | undefined;
  metadata?: Metadata | undefined;
}

/** @internal Only a `Blob` takes time to read. The engine checks the result. */
export function toParts(output: Output): Part[] | Promise<Part[]> {
  const parts = [output].flat().map(toPart);
  return parts.some((part) => part instanceof Promise) ? Promise.all(parts) : (parts as Part[]);
}

/** @internal */
export function asBytes(value: unknown): Uint8Array | undefined {
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (!ArrayBuffer.isView(value)) return undefined;
  return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
}

function toPart(init: PartInit): Part | Promise<Part> {
  if (typeof init === "string") return { text: init };
  if (init instanceof Blob) return readBlob(init);
  const bytes = asBytes(init);
  return bytes ? fileOf(bytes) : (init as Part);
}

function fileOf(bytes: Uint8Array): Part {
  ensureStackRoom();
  return { raw: toBase64(bytes) };
}

async function readBlob(blob: Blob): Promise<Part> {
  const part = fileOf(new Uint8Array(await blob.arrayBuffer()));
  if (blob.type) part.mediaType = blob.type;
  if (blob instanceof File) part.filename = blob.name;
  return part;
}
