import { invalid } from "../error.js";
import { toBase64 } from "../boundary/base64.js";
import { newId } from "../boundary/id.js";
import type { Agent } from "../client/agent.js";
import type { Message, Part } from "../model.js";
import { uploadFiles, type UploadOptions } from "../routes/files.js";

/** A part, or what becomes one: a string is text, and the others are files. */
export type PartInit = string | Part | Blob | Uint8Array | ArrayBuffer;

/** A message whose id and role may be left out. */
export interface MessageInit extends Partial<Omit<Message, "parts">> {
  parts: readonly PartInit[];
}

/** What can be sent. */
export type Content = PartInit | readonly PartInit[] | MessageInit;

type Addressing = Pick<Message, "taskId" | "contextId" | "referenceTaskIds">;

/** @internal The boundary checks the result, so anything unknown is passed on as it is. Large files are uploaded first. */
export async function toMessage(agent: Agent, content: Content, options: Addressing & UploadOptions): Promise<Message> {
  const init = isMessage(content) ? content : { parts: [content].flat() };
  if (!Array.isArray(init.parts)) throw invalid("message.parts", "must be an array");
  const message: Message = { ...init, messageId: init.messageId ?? newId(), role: init.role ?? "ROLE_USER", parts: [] };
  for (const key of ["taskId", "contextId", "referenceTaskIds"] as const) {
    if (options[key] !== undefined) Object.assign(message, { [key]: options[key] });
  }
  const parts = init.parts.map(toPartOrBlob);
  const files = parts.filter((part) => part instanceof Blob);
  const urls = await uploadFiles(agent, files, message, options);
  message.parts = await Promise.all(parts.map((part) => (part instanceof Blob ? filePart(part, urls[files.indexOf(part)]) : part)));
  return message;
}

function isMessage(content: Content): content is MessageInit {
  return "parts" in Object(content);
}

function toPartOrBlob(init: PartInit): Part | Blob {
  if (typeof init === "string") return { text: init };
  return init instanceof ArrayBuffer || ArrayBuffer.isView(init) ? new Blob([init as BufferSource]) : init;
}

async function filePart(file: Blob, url: string | undefined): Promise<Part> {
  return {
    ...(url ? { url } : { raw: toBase64(new Uint8Array(await file.arrayBuffer())) }),
    ...(file.type && { mediaType: file.type }),
    ...(file instanceof File && { filename: file.name }),
  };
}
