// All that the page does with its agent. The components only draw.
import { answerTool, connect, keepTrying, listConversations, partsOf, type Agent, type Content, type ConversationSummary, type ToolPart } from "a2a-edge";
import { useConversation, type UseConversation } from "a2a-edge/react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { guestKey } from "./guest-key";
import { runPageTool } from "./page-tools";
import { useRoute } from "./route";

let connected: Agent | undefined;
const agent = async () => (connected ??= await connect(`${location.origin}/agent`, { auth: guestKey }));

export type Chat = ReturnType<typeof useChat>;

export function useChat() {
  const chat = useConversation(agent);
  const last = chat.turns.at(-1);
  const show = useRoute(chat.contextId, (contextId) => (contextId ? chat.load(contextId) : chat.reset()));

  const lastSent = useRef(last?.message.messageId);
  lastSent.current = last?.message.messageId;
  /** Says whether the message became a turn. */
  async function say(content: Content) {
    const before = lastSent.current;
    await chat.send(content);
    return lastSent.current !== before;
  }

  const retry = () => (last || !chat.contextId ? chat.sendAgain() : chat.load(chat.contextId));
  return { ...chat, ...useToolCalls(chat), ...useConversations(chat), show, say, retry };
}

/** One message answers all the calls that wait, so the page's tools run when the approvals are decided. */
function useToolCalls({ turns, busy, send }: UseConversation) {
  const last = turns.at(-1);
  const calls = last && !busy ? partsOf(last, turns).filter((part) => part.type === "tool") : [];
  const approvals = calls.filter(({ state }) => state === "approval-requested");
  const pageCalls = calls.filter(({ state }) => state === "output-requested");

  async function decide(approved: ToolPart[], reason?: string) {
    const results = await Promise.all(pageCalls.map(async (call) => answerTool(call, await runPageTool(call))));
    await send([...results, ...approvals.map((call) => answerTool(call, { approved: approved.includes(call), reason }))]);
  }

  // Other tabs see the call too. Only the one that sent the message runs it, and only that one has seen the turn without a task.
  useEffect(() => last && (last.task ? undefined : sessionStorage.setItem("sent", last.message.messageId)), [last]);
  const isOwn = last?.message.messageId === sessionStorage.getItem("sent");
  const due = isOwn && approvals.length === 0 ? pageCalls[0]?.toolCallId : undefined;
  const runOnce = useEffectEvent(() => void decide([]));
  useEffect(() => void (due && runOnce()), [due]);
  return { approvals, decide };
}

const otherTabs = new BroadcastChannel("conversations");

/** The sidebar's list. It is read again, like the open conversation, when a task moves on in any tab. */
function useConversations({ contextId, turns, load }: UseConversation) {
  const [conversations, setConversations] = useState<ConversationSummary[]>([]);
  const { id, status } = turns.at(-1)?.task ?? {};
  const list = () => void keepTrying(async () => Array.fromAsync(listConversations(await agent()))).then(setConversations);
  const hear = useEffectEvent(({ data }: MessageEvent) => (list(), data && data === contextId && load(data)));
  useEffect(() => void (otherTabs.onmessage = (event) => hear(event)), []);
  useEffect(() => (list(), otherTabs.postMessage(contextId)), [id, status?.state]);
  return { conversations };
}
