import type { UIMessageChunk } from "ai";
import { sameContent, type TurnPart } from "../content/parts.js";
import { isRequested, type ToolPart } from "../content/rich.js";
import { wholePart } from "./parts.js";

/** @internal The parts that a chat's message has been given, and the chunks that bring it up to date. */
export class ShownParts {
  #parts: TurnPart[] = [];
  /** The parts of text and of reasoning that may still grow, by their place. */
  #open = new Map<number, "text" | "reasoning">();

  get length(): number {
    return this.#parts.length;
  }

  *write(parts: TurnPart[]): Generator<UIMessageChunk> {
    // The SDK cannot take back one part, only the whole step.
    if (!this.#parts.every((old, index) => canBecome(old, parts[index], this.#open.has(index)))) {
      yield { type: "reset-step" };
      this.#parts = [];
      this.#open.clear();
    }
    for (const [index, part] of parts.entries()) {
      const old = this.#parts[index];
      if (!old && part.type !== "source") yield* this.end(part.type === "tool" ? undefined : "reasoning");
      yield* this.#change(index, old, part);
    }
    this.#parts = parts;
  }

  *end(only?: "reasoning"): Generator<UIMessageChunk> {
    for (const [index, kind] of this.#open) {
      if (kind !== (only ?? kind)) continue;
      this.#open.delete(index);
      yield { type: `${kind}-end`, id: String(index) };
    }
  }

  *#change(index: number, old: TurnPart | undefined, part: TurnPart): Generator<UIMessageChunk> {
    const id = String(index);
    if (part.type === "tool") {
      yield* toolChunks(part, old as ToolPart | undefined);
    } else if (part.type === "text" || part.type === "reasoning") {
      const delta = part.text.slice((old as typeof part | undefined)?.text.length);
      if (!old) this.#open.set(index, part.type);
      if (!old) yield { type: `${part.type}-start`, id };
      if (delta) yield { type: `${part.type}-delta`, id, delta };
    } else if (!old) {
      yield* wholePart(part, id);
    }
  }
}

function canBecome(old: TurnPart, part: TurnPart | undefined, mayGrow: boolean): boolean {
  if (old.type !== part?.type) return false;
  if (old.type === "tool") return old.toolCallId === (part as typeof old).toolCallId;
  if (old.type === "file") return sameContent(old.file, (part as typeof old).file);
  if (old.type === "data") return sameContent(old, part as typeof old);
  if (!("text" in old)) return JSON.stringify(old) === JSON.stringify(part);
  const { text } = part as typeof old;
  // This runs for each token, and `startsWith` is many times slower on long texts.
  return (mayGrow ? text.slice(0, old.text.length) : text) === old.text;
}

/**
 * @internal To the page, a call is `providerExecuted` until the agent asks about it. So `onToolCall`
 * and `sendAutomaticallyWhen` see only the calls that the page has to answer.
 */
export function* toolChunks(tool: ToolPart, old: ToolPart | undefined): Generator<UIMessageChunk> {
  const { toolCallId, toolName, input, state, approval, errorText } = tool;
  if (state === old?.state) return;
  const approvalId = approval?.id ?? toolCallId;
  const request = { type: "tool-approval-request", toolCallId, approvalId, reason: approval?.requestReason } as const;
  if (!old || isRequested(tool)) yield { type: "tool-input-available", toolCallId, toolName, input, providerExecuted: !isRequested(tool) };
  if (state === "approval-requested") yield request;
  if (state === "output-available") yield { type: "tool-output-available", toolCallId, output: tool.output };
  if (state === "output-error") yield { type: "tool-output-error", toolCallId, errorText: errorText ?? "" };
  if (state !== "output-denied") return;
  if (old?.state !== "approval-requested") yield { ...request, isAutomatic: !approval };
  yield { type: "tool-approval-response", approvalId, approved: false, reason: errorText };
  yield { type: "tool-output-denied", toolCallId };
}
