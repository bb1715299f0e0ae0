import { batch, computed, effect, signal } from "@preact/signals";
import { openRelay, type HostedConversation } from "a2a-edge/extension";
import { asFailure, type Failure } from "../../src/controls/Problem";
import { keepDraftsOnlyFor } from "./drafts";
import { setMenuFailure, watchMenuFailure } from "./menu-failure";
import { addressIn, agentNamed, onAgentsChanged, savedAgents, type SavedAgent } from "./saved-agents";

/** Undefined until storage has been read. */
export const agents = signal<SavedAgent[]>();
/** Undefined until the background has answered. */
export const conversations = signal<HostedConversation[]>();
export const managesAgents = signal(false);
/** Why the user's last action failed. It is cleared by the next, and by a change of view. */
export const trouble = signal<{ title: string; failure: Failure }>();

/** The agent's name stays beside the id, so that deleting a conversation does not change the agent. */
const chosen = signal<{ agent: string; id?: string }>();

/** What the chat shows: a conversation, or none yet, with its agent unless that is gone. */
export const shown = computed(() => {
  const saved = agents.value ?? [];
  const conversation = conversations.value?.find(({ id }) => id === chosen.value?.id);
  if (conversation) return { conversation, agent: agentNamed(saved, conversation.agent) };
  return { agent: saved.find(({ address }) => address === addressIn(chosen.value?.agent ?? "")) ?? saved[0] };
});

/** Shows a conversation, or a new one with the agent that has this name. */
export function show({ agent, id }: { agent: string; id?: string }) {
  batch(() => {
    chosen.value = { agent, id };
    managesAgents.value = false;
    trouble.value = undefined;
  });
}

/** A new conversation comes to the front, since it may have been started from a page's menu. */
export const relay = openRelay((latest) =>
  batch(() => {
    // One that is still connecting has nothing to show, and if that fails its draft comes back.
    const newest = latest.findLast(({ turns }) => turns.length > 0);
    if (newest && !conversations.value?.some(({ id, turns }) => id === newest.id && turns.length > 0)) show(newest);
    conversations.value = latest;
  }),
);

/** Shows a failure under `title`, and says whether there was none. */
export async function attempt(title: string, action: () => Promise<unknown>): Promise<boolean> {
  trouble.value = undefined;
  try {
    await action();
    return true;
  } catch (thrown) {
    trouble.value = { title, failure: asFailure(thrown) };
    return false;
  }
}

async function readAgents() {
  agents.value = await savedAgents();
}

const hasLoaded = new Promise<void>((resolve) => effect(() => agents.value && conversations.value && resolve()));

/** A panel that closed in the middle of a sign-out may have left that user's conversations behind. */
async function finishSigningOut() {
  const signedIn = (conversations.value ?? []).filter(({ agent }) => agent !== addressIn(agent));
  const saved = await savedAgents();
  await Promise.allSettled(signedIn.filter(({ agent }) => !agentNamed(saved, agent)).map(({ id }) => relay.remove(id)));
}

function tidyDrafts() {
  keepDraftsOnlyFor([...(agents.value ?? []).map(({ address }) => address), ...(conversations.value ?? []).map(({ id }) => id)]);
}

onAgentsChanged(readAgents);
void readAgents();
void hasLoaded.then(() => {
  void finishSigningOut().then(tidyDrafts);
  // Not sooner, since showing the first conversation clears a failure.
  watchMenuFailure((failure) => {
    if (!failure) return;
    trouble.value = { title: "Nothing was sent", failure };
    void setMenuFailure(null);
  });
});
