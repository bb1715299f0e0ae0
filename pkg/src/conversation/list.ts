import type { Agent, CallOptions } from "../client/agent.js";
import { textOf } from "../content/text.js";
import type { TaskState } from "../model.js";

/** One of the caller's conversations. */
export interface ConversationSummary {
  contextId: string;
  title: string;
  createdAt?: string | undefined;
  updatedAt?: string | undefined;
  /** That of the task which changed last. */
  state?: TaskState | undefined;
}

const TITLE_LENGTH = 80;

type Beginning = Pick<ConversationSummary, "title" | "createdAt">;

/** How a conversation began never changes, and costs two calls to learn. */
const beginnings = new WeakMap<object, Map<string, Beginning>>();

/** The caller's conversations, most recently changed first. */
export async function* listConversations(agent: Agent, options: CallOptions = {}): AsyncGenerator<ConversationSummary, void, undefined> {
  const known = beginnings.get(agent) ?? new Map<string, Beginning>();
  beginnings.set(agent, known);
  const given = new Set<string>();
  for await (const { contextId, status } of agent.tasks({ ...options, historyLength: 0 })) {
    if (!contextId || given.has(contextId)) continue;
    given.add(contextId);
    const beginning = known.get(contextId) ?? (await beginningOf(agent, contextId, options));
    known.set(contextId, beginning);
    yield { contextId, ...beginning, updatedAt: status.timestamp, state: status.state };
  }
}

async function beginningOf(agent: Agent, contextId: string, options: CallOptions): Promise<Beginning> {
  let oldest;
  for await (const task of agent.tasks({ ...options, contextId, historyLength: 0 })) if (task.contextId === contextId) oldest = task;
  const [message] = (oldest && (await agent.getTask(oldest.id, options)).history) ?? [];
  const text = (message && (textOf(message).trim() || message.parts[0]?.filename)) ?? "";
  return { title: [...text.slice(0, 4 * TITLE_LENGTH).replace(/\s+/g, " ")].slice(0, TITLE_LENGTH).join(""), createdAt: oldest?.status.timestamp };
}
