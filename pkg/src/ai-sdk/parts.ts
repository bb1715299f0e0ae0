import type { UIMessage, UIMessageChunk } from "ai";
import type { PartInit } from "../content/message.js";
import { toFile } from "../content/file.js";
import type { Part } from "../model.js";

/** A user's text, files and data. Attachments come as data URLs, which agents expect inline. */
export function toParts(message: UIMessage | undefined): Promise<PartInit[]> {
  const parts = (message?.parts ?? []).flatMap((part): (PartInit | Promise<PartInit>)[] => {
    if (part.type === "text") return [part.text];
    if (part.type !== "file") return "data" in part ? [{ data: part.data }] : [];
    const file = { url: part.url, mediaType: part.mediaType, filename: part.filename };
    return [part.url.startsWith("data:") ? toFile(file) : file];
  });
  return Promise.all(parts);
}

/** An agent's file or data. Text goes as deltas instead. */
export function fromPart(part: Part): UIMessageChunk[] {
  if (part.text !== undefined) return [];
  if ("data" in part) return [{ type: "data-a2a", data: part.data }];
  const { mediaType = "application/octet-stream", filename } = part;
  const url = part.url ?? `data:${mediaType};base64,${part.raw}`;
  // The SDK's file chunk has no member for a name.
  return [{ type: "file", url, mediaType, ...(filename && { providerMetadata: { a2a: { filename } } }) }];
}
