// What the user does to the list of agents.
import { signInWithIdentity } from "a2a-edge/oauth";
import { agentKey } from "../../src/address";
import { checkCredential } from "../../src/sign-in/check";
import { optionsFor, type Credential } from "../../src/sign-in/credential";
import type { OAuthHost } from "../../src/sign-in/SignIn";
import { giveUpSpareAccess, keepingAccess, requestAccess } from "./access";
import { connectAfresh, descriptionOf } from "./connection";
import { amend, changeAgents, savedAgents, type SavedAgent } from "./saved-agents";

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

/** Keeps a credential once the agent has accepted it. */
export async function signIn(saved: SavedAgent, credential: Credential) {
  await keepingAccess(async () => {
    const agent = await connectAfresh(saved.address, optionsFor(credential, (renewed) => (credential = renewed)));
    await checkCredential(agent);
    const revision = crypto.randomUUID();
    const signInId = saved.credential ? saved.signInId : revision;
    await amend(saved, { ...descriptionOf(agent), credential, signInId, refused: false, revision });
  }).finally(giveUpSpareAccess);
}

/** It makes no request, so that it cannot fail for an agent that is down. */
export async function signOut(address: string) {
  const bare = ({ address, card, endpoint }: SavedAgent) => ({ address, card, endpoint, revision: crypto.randomUUID() });
  await changeAgents((agents) => agents.map((agent) => (isAt(address)(agent) ? bare(agent) : agent)));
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
