// All that the page does with its agent. The components only draw.
import { useWindowEvent } from "@mantine/hooks";
import { answerTool, connect, linkFile, partsOf, type Agent, type Content, type ConversationSummary, type Part, type ToolPart } from "a2a-edge";
import { useConversation, type UseConversation } from "a2a-edge/react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { guestKey } from "./guest-key";
import { runPageTool } from "./page-tools";
import { useRoute } from "./route";

const PAGE = 40;

let connected: Agent | undefined;
const agent = async () => (connected ??= await connect(`${location.origin}/agent`, { auth: guestKey }));

export type Chat = ReturnType<typeof useChat>;

export function useChat() {
  const chat = useConversation(agent, { watch: true });
  const last = chat.turns.at(-1);
  const show = useRoute(chat.contextId, (id) => (id ? chat.load(id) : chat.reset()));

  const lastSent = useRef(last?.message.messageId);
  lastSent.current = last?.message.messageId;
  /** Says whether the message became a turn. */
  async function say(content: Content) {
    const before = lastSent.current;
    await chat.send(content);
    return lastSent.current !== before;
  }

  const { contextId = "" } = chat;
  const retry = last?.error ? chat.sendAgain : contextId && !last ? () => chat.load(contextId) : undefined;
  const link = async (file: Part) => linkFile(await agent(), file, { contextId });
  return { ...chat, ...useToolCalls(chat), ...useConversations(chat), show, say, retry, link };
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

/** The sidebar's list. It is read again when the open conversation moves on, and when the user comes back to the page. */
function useConversations({ turns, title }: UseConversation) {
  const [conversations, setConversations] = useState<ConversationSummary[]>([]);
  const [limit, setLimit] = useState(PAGE);
  const { id, status } = turns.at(-1)?.task ?? {};

  async function list() {
    const found: ConversationSummary[] = [];
    for await (const conversation of (await agent()).conversations()) if (found.push(conversation) > limit) break;
    setConversations(found);
  }
  // After a failure, the list stays as it was.
  const refresh = useEffectEvent(() => void list().catch(console.warn));
  useEffect(() => refresh(), [id, status?.state, title, limit]);
  useWindowEvent("focus", () => refresh());

  return {
    conversations: conversations.slice(0, limit),
    listMore: conversations.length > limit ? () => setLimit(limit + PAGE) : undefined,
    rename: async (contextId: string, title: string) => (await agent()).renameConversation(contextId, title).then(list),
    remove: async (contextId: string) => (await agent()).deleteConversation(contextId).then(list),
  };
}
