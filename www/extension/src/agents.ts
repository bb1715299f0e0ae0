import { A2AError, connect, type AgentCard } from "a2a-edge";
import { optionsFor, type Credential } from "../../src/sign-in/methods";

export interface SavedAgent {
  address: string;
  card: AgentCard;
  /** The URL that messages go to. */
  endpoint: string;
  credential?: Credential;
}

/** Firefox's match patterns cannot name a port. */
function accessTo(address: string) {
  const { protocol, hostname } = new URL(address);
  return { origins: [`${protocol}//${hostname}/*`] };
}

export async function savedAgents(): Promise<SavedAgent[]> {
  const { agents } = await chrome.storage.local.get<{ agents: SavedAgent[] }>({ agents: [] });
  return agents;
}

export const onAgentsChanged = (listener: () => void) => chrome.storage.local.onChanged.addListener(listener);

/** Asks for access to the agent's host, so it must be called straight from a click or a key press. */
export async function saveAgent(address: string, credential?: Credential) {
  if (!(await chrome.permissions.request(accessTo(address)))) {
    throw new Error(`The extension needs access to ${new URL(address).hostname} to reach this agent.`);
  }
  const agents = await savedAgents();
  try {
    const { card, interface: chosen } = await connect(address, optionsFor(credential));
    const saved = { address, card, endpoint: chosen.url, credential };
    const at = agents.findIndex((agent) => agent.address === address);
    await chrome.storage.local.set({ agents: at < 0 ? [...agents, saved] : agents.with(at, saved) });
  } catch (failure) {
    await giveUpAccess(address, agents);
    throw failure;
  }
}

export async function removeAgent(address: string) {
  const agents = (await savedAgents()).filter((agent) => agent.address !== address);
  await chrome.storage.local.set({ agents });
  await giveUpAccess(address, agents);
}

async function giveUpAccess(address: string, remaining: SavedAgent[]) {
  const access = accessTo(address);
  const isShared = remaining.some((agent) => accessTo(agent.address).origins[0] === access.origins[0]);
  if (!isShared) await chrome.permissions.remove(access);
}

export async function connectToSaved(address: string) {
  const saved = (await savedAgents()).find((agent) => agent.address === address);
  if (!saved) throw new A2AError("PERMISSION_DENIED", `${address} is not a saved agent.`);
  if (!(await chrome.permissions.contains(accessTo(address)))) {
    throw new A2AError("PERMISSION_DENIED", `Access to ${address} was withdrawn. Add the agent again to grant it.`);
  }
  return connect(address, optionsFor(saved.credential));
}
