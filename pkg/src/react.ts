"use client";

import { useEffect, useState, useSyncExternalStore } from "react";
import type { AgentSource } from "./client/agent-source.js";
import { ConversationStore, type ConversationView, type StoreOptions } from "./conversation/store.js";

export type UseConversationOptions = StoreOptions;
export type UseConversation = ConversationView;

/**
 * A conversation that lives as long as the component. Nothing connects or reads storage while
 * rendering. The arguments are read once: give the component a `key` to change them.
 */
export function useConversation(
  agent: AgentSource,
  options: UseConversationOptions = {},
): UseConversation {
  const [store] = useState(() => new ConversationStore(agent, options));
  useEffect(() => store.mount(), [store]);
  return useSyncExternalStore(store.subscribe, store.view, store.serverView);
}
