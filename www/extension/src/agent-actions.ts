// What the user does to the list of agents.
import { signInWithIdentity } from "a2a-edge/oauth";
import { agentKey } from "../../src/address";
import { checkCredential } from "../../src/sign-in/check";
import { optionsFor, type Credential } from "../../src/sign-in/credential";
import { askIfSameUser, isSameUser } from "../../src/sign-in/same-user";
import type { OAuthHost } from "../../src/sign-in/SignIn";
import { giveUpSpareAccess, keepingAccess, requestAccess } from "./access";
import { connectAfresh, descriptionOf } from "./connection";
import { amend, changeAgents, isUnchanged, savedAgents, type SavedAgent } from "./saved-agents";

/** Storage may hold one agent twice, under two spellings of its address. */
export const isAt = (address: string) => (agent: SavedAgent) => agentKey(agent.address) === agentKey(address);

/** Saves an agent, or reads a saved one's card again. It must be called straight from a click or a key press. */
export async function addAgent(address: string) {
  await requestAccess([address]);
  await keepingAccess(async () => {
    const known = (await savedAgents()).find(isAt(address));
    const found = descriptionOf(await connectAfresh(address, {}));
    if (known) return await amend(known, found);
    const added = { address, ...found, revision: crypto.randomUUID() };
    await changeAgents((agents) => (agents.some(isAt(address)) ? agents : [...agents, added]));
  }).finally(giveUpSpareAccess);
}

/** What the panel holds for whoever is signed in. */
export interface Holdings {
  lastTaskId: string | undefined;
  isEmpty: boolean;
  /** Erases it all, around a change of user. */
  eraseAround(change: () => Promise<unknown>): Promise<void>;
}

/** It renews nothing, since the background may hold the session, and a refresh token may be good for one use. */
function connectAsEarlier(address: string, { session, ...credential }: Credential) {
  const secrets = { ...credential.secrets, ...(session && { bearer: session.accessToken }) };
  return connectAfresh(address, optionsFor({ ...credential, secrets }, () => {})).catch(() => undefined);
}

const signedOut = ({ address, card, endpoint }: SavedAgent): SavedAgent => ({ address, card, endpoint, revision: crypto.randomUUID() });

/** Keeps a credential once the agent has accepted it. Another person's sign-in is also a sign-out. */
export async function signIn(saved: SavedAgent, credential: Credential, held: Holdings) {
  await keepingAccess(async () => {
    const agent = await connectAfresh(saved.address, optionsFor(credential, (renewed) => (credential = renewed)));
    await checkCredential(agent);
    const revision = crypto.randomUUID();
    const accepted = () => ({ ...descriptionOf(agent), credential, refused: false, revision });
    if (!saved.credential) return amend(saved, { ...accepted(), signInId: revision });

    const earlier = { credential: saved.credential, agent: await connectAsEarlier(saved.address, saved.credential) };
    const isSame = (await isSameUser(earlier, { credential, agent }, held.lastTaskId)) ?? (!held.isEmpty && (await askIfSameUser()));
    if (isSame) return amend(saved, accepted());

    // A sign-out, or another sign-in, may have overtaken this one.
    if (!(await savedAgents()).some(isUnchanged(saved))) return;
    const replace = (each: SavedAgent) => (isUnchanged(saved)(each) ? { ...each, ...accepted(), signInId: revision } : signedOut(each));
    await held.eraseAround(() => changeSpellings(saved.address, replace));
  }).finally(giveUpSpareAccess);
}

const changeSpellings = (address: string, change: (agent: SavedAgent) => SavedAgent) =>
  changeAgents((agents) => agents.map((agent) => (isAt(address)(agent) ? change(agent) : agent)));

/** It makes no request, so that it cannot fail for an agent that is down. */
export async function signOut(address: string) {
  await changeSpellings(address, signedOut);
  await giveUpSpareAccess();
}

export async function removeAgent(address: string) {
  await changeAgents((agents) => agents.filter((agent) => agent.address !== address));
  await giveUpSpareAccess();
}

export const oauth: OAuthHost = {
  redirectUri: chrome.identity.getRedirectURL(),
  async signIn(card, options) {
    await requestAccess([options.provider].flat());
    return keepingAccess(() => signInWithIdentity(card, options)).catch(async (failure) => {
      await giveUpSpareAccess();
      throw failure;
    });
  },
};
