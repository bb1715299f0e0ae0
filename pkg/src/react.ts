"use client";

import { useEffect, useMemo, useSyncExternalStore } from "react";
import type { AgentSource } from "./client/agent-source.js";
import { agentName, conversationStore, isConnected, type ConversationView, type StoreOptions } from "./conversation/store.js";

/** The options of `useConversation`, which are those of `conversationStore`. */
export type UseConversationOptions = StoreOptions;
/** What `useConversation` gives: the conversation as it stands, and its actions. */
export type UseConversation = ConversationView;

/**
 * A conversation that lives as long as the component. Nothing connects or reads storage while rendering.
 * Another agent, `agentKey` or `storageKey` gives another conversation. A function or a promise may be
 * new at every render, so it counts as another agent only when `agentKey` changes.
 */
export function useConversation(
  agent: AgentSource,
  options: UseConversationOptions = {},
): UseConversation {
  const [store, beforeStorage] = useMemo(() => {
    const store = conversationStore(agent, options);
    return [store, store.get()] as const;
  }, [agentName(agent, options), options.storageKey]);
  // The same agent may come with other credentials.
  const connection = isConnected(agent) ? agent : undefined;
  useEffect(() => connection && store.setAgent(connection), [store, connection]);
  return useSyncExternalStore(store.subscribe, store.get, () => beforeStorage);
}
