import { invalid } from "../error.js";
import { toBase64 } from "../boundary/base64.js";
import { newId } from "../boundary/id.js";
import type { Message, Part } from "../model.js";

/** A part, or what becomes one: a string is text, and the others are files. */
export type PartInit = string | Part | Blob | Uint8Array | ArrayBuffer;

/** A message whose id and role may be left out. */
export interface MessageInit extends Partial<Omit<Message, "parts">> {
  parts: readonly PartInit[];
}

/** What can be sent. */
export type Content = PartInit | readonly PartInit[] | MessageInit;

type Addressing = Pick<Message, "taskId" | "contextId" | "referenceTaskIds">;

/** @internal The boundary checks the result, so anything unknown is passed on as it is. */
export async function toMessage(content: Content, addressing: Addressing): Promise<Message> {
  const init = isMessage(content) ? content : { parts: [content].flat() };
  if (!Array.isArray(init.parts)) throw invalid("message.parts", "must be an array");
  const message = {
    ...init,
    messageId: init.messageId ?? newId(),
    role: init.role ?? "ROLE_USER",
    parts: await Promise.all(init.parts.map(toPart)),
  };
  for (const key of ["taskId", "contextId", "referenceTaskIds"] as const) {
    if (addressing[key] !== undefined) Object.assign(message, { [key]: addressing[key] });
  }
  return message;
}

function isMessage(content: Content): content is MessageInit {
  return "parts" in Object(content);
}

async function toPart(init: PartInit): Promise<Part> {
  if (typeof init === "string") return { text: init };
  if (init instanceof ArrayBuffer || ArrayBuffer.isView(init)) {
    return toPart(new Blob([init as BufferSource]));
  }
  if (!(init instanceof Blob)) return init;
  return {
    raw: toBase64(new Uint8Array(await init.arrayBuffer())),
    ...(init.type && { mediaType: init.type }),
    ...(init instanceof File && { filename: init.name }),
  };
}
