import { A2AError, connect, type AgentCard, type ConnectOptions } from "a2a-edge";
import { signInWithIdentity } from "a2a-edge/oauth";
import { optionsFor, type Credential } from "../../src/sign-in/credential";
import type { OAuthHost } from "../../src/sign-in/SignIn";
import { accessTo, keepAccessOnlyTo, requestAccess } from "./access";

export interface SavedAgent {
  address: string;
  card: AgentCard;
  /** The URL that messages go to. */
  endpoint: string;
  credential?: Credential;
}

export async function savedAgents(): Promise<SavedAgent[]> {
  const { agents } = await chrome.storage.local.get<{ agents: SavedAgent[] }>({ agents: [] });
  return agents;
}

export const onAgentsChanged = (listener: () => void) => chrome.storage.local.onChanged.addListener(listener);

/** The panel and the background both write, so each change is made under a lock. */
function changeAgents(change: (agents: SavedAgent[]) => SavedAgent[]) {
  return navigator.locks.request("agents", async () => chrome.storage.local.set({ agents: change(await savedAgents()) }));
}

async function giveUpSpareAccess() {
  await keepAccessOnlyTo((await savedAgents()).flatMap(({ address, credential }) => [address, ...(credential?.provider ?? [])]));
}

/** Asks for access to the agent's host, so it must be called straight from a click or a key press. */
export async function addAgent(address: string, credential?: Credential) {
  await requestAccess([address]);
  await saveAgent(address, credential);
}

export async function saveAgent(address: string, credential?: Credential) {
  try {
    const { card, interface: chosen } = await connect(address, optionsFor(credential, (renewed) => (credential = renewed)));
    const saved = { address, card, endpoint: chosen.url, credential };
    await changeAgents((agents) => {
      const at = agents.findIndex((agent) => agent.address === address);
      return at < 0 ? [...agents, saved] : agents.with(at, saved);
    });
  } finally {
    await giveUpSpareAccess();
  }
}

export async function removeAgent(address: string) {
  await changeAgents((agents) => agents.filter((agent) => agent.address !== address));
  await giveUpSpareAccess();
}

export const oauth: OAuthHost = {
  redirectUri: chrome.identity.getRedirectURL(),
  async signIn(card, options) {
    await requestAccess([options.provider].flat());
    return signInWithIdentity(card, options).catch(async (failure) => {
      await giveUpSpareAccess();
      throw failure;
    });
  },
};

/** Conversations with one agent share a session, since a refresh token may be good for one use. */
const sessions = new Map<string, { accessTokens: Set<string | undefined>; options: ConnectOptions }>();

function sharedOptions({ address, credential }: SavedAgent): ConnectOptions {
  const known = sessions.get(address);
  if (credential?.session && known?.accessTokens.has(credential.session.accessToken)) return known.options;
  const accessTokens = new Set([credential?.session?.accessToken]);
  const options = optionsFor(credential, (renewed) => {
    accessTokens.add(renewed.session?.accessToken);
    const isSameSignIn = ({ credential }: SavedAgent) => credential?.session && accessTokens.has(credential.session.accessToken);
    void changeAgents((agents) => agents.map((agent) => (isSameSignIn(agent) ? { ...agent, credential: renewed } : agent)));
  });
  sessions.set(address, { accessTokens, options });
  return options;
}

export async function connectToSaved(address: string) {
  const saved = (await savedAgents()).find((agent) => agent.address === address);
  if (!saved) throw new A2AError("PERMISSION_DENIED", `${address} is not a saved agent.`);
  if (!(await chrome.permissions.contains(accessTo([address])))) {
    throw new A2AError("PERMISSION_DENIED", `Access to ${address} was withdrawn. Add the agent again to grant it.`);
  }
  return connect(address, sharedOptions(saved));
}
