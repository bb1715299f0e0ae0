// The actions that delete something of the user's, each after asking.
import { isAt, removeAgent, signOut } from "./agent-actions";
import { confirmed } from "../../src/controls/Confirmation";
import { draftFor } from "./drafts";
import { agents, attempt, conversations, relay } from "./panel-state";
import { addressIn, labelOf, type SavedAgent } from "./saved-agents";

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
export async function askToSignOut({ address }: SavedAgent) {
  const spellings = (agents.value ?? []).filter(isAt(address)).map((agent) => agent.address);
  const loss = lossOf(spellings);
  if (loss && !(await confirmed({ title: "Sign out?", loss, verb: "Sign out" }))) return;
  await attempt("Could not sign out", () => signOut(address).then(() => discardAllWith(spellings)));
}
