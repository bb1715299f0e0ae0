import type { Agent } from "../client/agent.js";
import { A2AError, invalid } from "../error.js";
import type { TaskState } from "../model.js";
import { callRoute, extensionOf, type RouteCall, type RouteOptions } from "./call.js";

/** @internal */
export const CONVERSATIONS = "urn:a2a-edge:conversations:v1";

/** One of the caller's conversations. Only an a2a-edge agent gives a `title` and `createdAt`. */
export interface ConversationSummary {
  contextId: string;
  title?: string | undefined;
  createdAt?: string | undefined;
  updatedAt?: string | undefined;
  /** That of the task which changed last. */
  state?: TaskState | undefined;
}

/** @internal */
export function keepsConversations(agent: Agent): boolean {
  return extensionOf(agent.card, CONVERSATIONS) !== undefined;
}

/** @internal */
export async function callConversation<T>(agent: Agent, method: string, contextId: string, call: RouteCall, below = ""): Promise<T> {
  if (!keepsConversations(agent)) throw new A2AError("UNSUPPORTED_OPERATION", "The agent's card does not offer conversations");
  // A URL's path would swallow these.
  if (/^\.{0,2}$/.test(contextId ?? "")) throw invalid("contextId", "is not a conversation's id");
  return callRoute(agent, method, `conversations/${encodeURIComponent(contextId)}${below}`, call);
}

/** @internal */
export async function* listConversations(agent: Agent, options: RouteOptions): AsyncGenerator<ConversationSummary, void, undefined> {
  if (keepsConversations(agent)) {
    let pageToken = "";
    do {
      const page: { conversations: ConversationSummary[]; nextPageToken: string } = await callRoute(agent, "GET", "conversations", { ...options, query: { pageToken } });
      yield* page.conversations;
      pageToken = page.nextPageToken;
    } while (pageToken);
    return;
  }
  const given = new Set<string>();
  for await (const { contextId, status } of agent.tasks({ ...options, historyLength: 0 })) {
    if (contextId && !given.has(contextId)) yield { contextId, updatedAt: status.timestamp, state: status.state };
    given.add(contextId ?? "");
  }
}
