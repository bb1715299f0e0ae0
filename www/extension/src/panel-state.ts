import { computed, signal } from "@preact/signals";
import { openRelay, type HostedConversation } from "a2a-edge/extension";
import { asFailure, type Failure } from "../../src/controls/Problem";
import { onAgentsChanged, savedAgents, type SavedAgent } from "./agents";
import { setMenuFailure, watchMenuFailure } from "./menu-failure";

/** Undefined until storage has been read. */
export const agents = signal<SavedAgent[]>();
export const conversations = signal<HostedConversation[]>([]);
/** A conversation's id, or an agent's address for a new conversation with it. */
export const chosen = signal<string>();
export const managesAgents = signal(false);
export const failure = signal<Failure>();

export const shown = computed(() => conversations.value.find(({ id }) => id === chosen.value));

/** A new conversation comes to the front, since it may have been started from a page's menu. */
export const relay = openRelay((latest) => {
  const newest = latest.at(-1)?.id;
  if (newest && !conversations.value.some(({ id }) => id === newest)) {
    chosen.value = newest;
    managesAgents.value = false;
  }
  conversations.value = latest;
});

/** Shows a failure, and says whether there was none. */
export async function attempt(action: () => Promise<unknown>): Promise<boolean> {
  failure.value = undefined;
  try {
    await action();
    return true;
  } catch (thrown) {
    failure.value = asFailure(thrown);
    return false;
  }
}

async function readAgents() {
  agents.value = await savedAgents();
}

onAgentsChanged(readAgents);
void readAgents();
watchMenuFailure((fromMenu) => {
  if (!fromMenu) return;
  failure.value = fromMenu;
  void setMenuFailure(null);
});
