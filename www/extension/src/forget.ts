// The actions that delete something of the user's, each after asking.
import { isAt, removeAgent, signOut, type Holdings } from "./agent-actions";
import { confirmed } from "../../src/controls/Confirmation";
import { draftFor } from "./drafts";
import { agents, attempt, conversations, relay } from "./panel-state";
import { addressIn, labelOf, ownerName, type SavedAgent } from "./saved-agents";

const conversationsWith = (addresses: string[]) =>
  (conversations.value ?? []).filter(({ agent }) => addresses.includes(addressIn(agent)));

async function discard(id: string) {
  await relay.remove(id);
  draftFor(id).value = "";
}

async function discardAllWith(addresses: string[]) {
  for (const address of addresses) draftFor(address).value = "";
  await Promise.all(conversationsWith(addresses).map(({ id }) => discard(id)));
}

const spellingsOf = (address: string) => (agents.value ?? []).filter(isAt(address)).map((agent) => agent.address);

export function holdingsOf(agent: SavedAgent): Holdings {
  const spellings = spellingsOf(agent.address);
  const own = (conversations.value ?? []).filter((conversation) => conversation.agent === ownerName(agent));
  return {
    lastTaskId: own.flatMap(({ turns }) => turns).findLast(({ task }) => task)?.task?.id,
    isEmpty: !lossOf(spellings),
    async eraseAround(change) {
      // First, in case the panel closes in between. Then again, for what the menu started meanwhile.
      await discardAllWith(spellings).catch(() => {});
      await change();
      await discardAllWith(spellings);
    },
  };
}

function lossOf(addresses: string[], ...more: string[]) {
  const { length } = conversationsWith(addresses);
  const hasDraft = addresses.some((address) => draftFor(address).value);
  const lost = [...more, length > 0 && `${length} conversation${length > 1 ? "s" : ""}`, hasDraft && "your draft"].filter((each) => each !== false);
  return lost.length > 0 ? `This deletes ${new Intl.ListFormat("en-GB").format(lost)}.` : undefined;
}

export async function askToDelete(id: string) {
  const question = { title: "Delete this conversation?", loss: "It cannot be brought back.", verb: "Delete" };
  return (await confirmed(question)) && attempt("Could not delete the conversation", () => discard(id));
}

export async function askToRemove(agent: SavedAgent) {
  const title = `Remove ${labelOf(agent, agents.value ?? [])}?`;
  const loss = lossOf([agent.address], ...(agent.credential ? ["your credential"] : [])) ?? "You can add it again by its address.";
  if (!(await confirmed({ title, loss, verb: "Remove" }))) return false;
  return attempt("Could not remove the agent", () => removeAgent(agent.address).then(() => discardAllWith([agent.address])));
}

/** The next person to sign in must find nothing of this one's. */
export async function askToSignOut(agent: SavedAgent) {
  const loss = lossOf(spellingsOf(agent.address));
  if (loss && !(await confirmed({ title: "Sign out?", loss, verb: "Sign out" }))) return;
  await attempt("Could not sign out", () => holdingsOf(agent).eraseAround(() => signOut(agent.address)));
}
