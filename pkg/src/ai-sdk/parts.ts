import type { UIMessage, UIMessageChunk } from "ai";
import type { PartInit } from "../content/message.js";
import { toFile } from "../content/file.js";
import type { TurnPart } from "../content/parts.js";
import { answerTool } from "../content/rich.js";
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

/** What the page has answered to the tool calls that an assistant message ends with. */
export function toolAnswers(message: UIMessage | undefined): Part[] {
  const parts = message?.role === "assistant" ? message.parts : [];
  return parts.slice(parts.findLastIndex(({ type }) => type === "step-start") + 1).flatMap((part) => {
    if (!("toolCallId" in part) || part.providerExecuted) return [];
    const { toolCallId, approval } = part;
    const call = { toolCallId, toolName: part.type.slice("tool-".length), approval };
    if (approval?.approved !== undefined) return answerTool(call, { approved: approval.approved, reason: approval.reason });
    if (part.state === "output-error") return answerTool(call, { errorText: part.errorText });
    return part.state === "output-available" ? answerTool(call, { output: part.output }) : [];
  });
}

/** A part that does not grow. Its chunk and its place in a message have one form. */
export function wholePart(part: TurnPart, sourceId: string): Extract<UIMessageChunk, { type: "file" | `data-${string}` | `source-${string}` }>[] {
  if (part.type === "data") return [{ type: "data-a2a", data: part.data }];
  if (part.type === "form") return [{ type: "data-form", data: part.schema }];
  if (part.type === "source") {
    const { url, title } = part;
    return [url ? { type: "source-url", sourceId, url, title } : { type: "source-document", sourceId, title: title ?? "", mediaType: "" }];
  }
  if (part.type !== "file") return [];
  const { mediaType = "application/octet-stream", filename, raw, url = `data:${mediaType};base64,${raw}` } = part.file;
  // The SDK's file chunk has no member for a name.
  return [{ type: "file", url, mediaType, ...(filename && { providerMetadata: { a2a: { filename } } }) }];
}
