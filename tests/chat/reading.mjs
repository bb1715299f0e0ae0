// Reads conversations and chats in short, for assertions.
import { Chat } from "@ai-sdk/react";
import { partsOf, textOf } from "a2a-edge";
import { A2AChatTransport } from "a2a-edge/ai-sdk";
import { lastAssistantMessageIsCompleteWithApprovalResponses, lastAssistantMessageIsCompleteWithToolCalls } from "ai";
import { until } from "../agents/support.mjs";

/** Parts in short, whether they are a turn's or a chat message's. */
export function short(parts) {
  return parts.flatMap((part) => {
    if (part.toolCallId) return `${part.toolName ?? part.type.slice(5)} ${part.state}`;
    return part.type === "step-start" ? [] : `${part.type.replace("-url", "")}: ${part.text ?? part.url}`;
  });
}

export const shown = ({ state: { turns } }) => turns.map((turn) => short(partsOf(turn, turns)));
export const requested = ({ state: { turns } }) => partsOf(turns.at(-1), turns).filter(({ state }) => state?.endsWith("requested"));
export const questions = ({ state }) => state.turns.map(({ message }) => textOf(message));

export function newChat(agent, options = {}, transport = {}) {
  const sendAutomaticallyWhen = (state) => lastAssistantMessageIsCompleteWithApprovalResponses(state) || lastAssistantMessageIsCompleteWithToolCalls(state);
  return new Chat({ transport: new A2AChatTransport({ agent, ...transport }), sendAutomaticallyWhen, ...options });
}

export const settled = (chat, state) => until(() => chat.error ?? (chat.status === "ready" && chat.lastMessage.metadata?.a2a.state === `TASK_STATE_${state}`));
