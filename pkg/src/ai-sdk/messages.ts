import type { UIMessage } from "ai";
import { partsOf, type TurnPart } from "../content/parts.js";
import { isRequested, type ToolPart } from "../content/rich.js";
import type { Turn } from "../conversation/turn.js";
import { addressAt, type A2AMetadata } from "./chunks.js";
import { wholePart } from "./parts.js";

type UIPart = UIMessage["parts"][number];

/** A conversation's turns as `messages` for `useChat`, such as those that `Conversation.load` has read. */
export function chatMessages(turns: readonly Turn[]): UIMessage[] {
  const messages: UIMessage[] = [];
  for (const turn of turns) {
    const { message, task, reply } = turn;
    const { messageId } = message;
    const asked = partsOf(message).flatMap(toUIParts);
    // A message that only answers tool calls goes on with the answer that made them.
    const continued = asked.length === 0 && messages.at(-1)?.role === "assistant" ? messages.pop() : undefined;
    if (asked.length > 0) messages.push({ id: messageId, role: "user", parts: asked });
    if (!task && !reply) {
      if (continued) messages.push(continued);
      continue;
    }
    const metadata: A2AMetadata = { a2a: addressAt(task, reply, messageId) };
    const parts: UIPart[] = [...(continued?.parts ?? []), { type: "step-start" }, ...partsOf(turn, turns).flatMap(toUIParts)];
    messages.push({ id: continued?.id ?? `a2a-${messageId}`, role: "assistant", parts, metadata });
  }
  return messages;
}

function toUIParts(part: TurnPart, index: number): UIPart[] {
  if (part.type === "text" || part.type === "reasoning") return [{ ...part, state: "done" }];
  if (part.type === "tool") return [toolPart(part)];
  // Regenerating sends a user's file again, by this name.
  return wholePart(part, String(index)).map((whole) => (part.type === "file" ? { ...whole, filename: part.file.filename } : whole));
}

function toolPart(tool: ToolPart): UIPart {
  const { toolName, toolCallId, input, state, output, errorText = "", approval = { id: toolCallId } } = tool;
  const call = { type: `tool-${toolName}`, toolCallId, input, providerExecuted: !isRequested(tool) } as const;
  if (state === "output-available") return { ...call, state, output };
  if (state === "output-error") return { ...call, state, errorText };
  if (state === "output-denied") return { ...call, state, approval: { ...approval, approved: false, reason: errorText } };
  return state === "approval-requested" ? { ...call, state, approval } : { ...call, state: "input-available" };
}
