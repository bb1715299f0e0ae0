import type { AgentCard } from "a2a-edge";
import type { Credential } from "../../src/sign-in/credential";

export interface SavedAgent {
  address: string;
  card: AgentCard;
  /** The URL that messages go to. */
  endpoint: string;
  credential?: Credential;
  /** Names one stay from signing in to signing out. A new credential in between keeps it. */
  signInId?: string;
  /** Whether the agent refused the credential when it was last sent. */
  refused?: boolean;
  /** Is new when the agent is first saved, and whenever the user signs in or out. */
  revision?: string;
}

export async function savedAgents(): Promise<SavedAgent[]> {
  const { agents } = await chrome.storage.local.get<{ agents: SavedAgent[] }>({ agents: [] });
  return agents;
}

export const onAgentsChanged = (listener: () => void) => chrome.storage.local.onChanged.addListener(listener);

/** The panel and the background both write, so each change is made under a lock. */
export function changeAgents(change: (agents: SavedAgent[]) => SavedAgent[]) {
  return navigator.locks.request("agents", async () => chrome.storage.local.set({ agents: change(await savedAgents()) }));
}

/** Finds the agent, unless the user has removed it, or signed in or out, since it was read as `began`. */
export const isUnchanged = (began: SavedAgent) => (agent: SavedAgent) => agent.address === began.address && agent.revision === began.revision;

/** Stores the outcome of slow work, if the agent is unchanged since that began. */
export function amend(began: SavedAgent, changes: Partial<SavedAgent>) {
  return changeAgents((agents) => agents.map((agent) => (isUnchanged(began)(agent) ? { ...agent, ...changes } : agent)));
}

/** The name that new conversations are kept under. It ties each to one agent and one sign-in. */
export const ownerName = ({ address, signInId }: SavedAgent) => (signInId ? `${address} as ${signInId}` : address);

export const addressIn = (name: string) => name.replace(/ as [\da-f-]{36}$/, "");

/** The agent of a conversation that has this name. One that began before signing in has the bare address. */
export const agentNamed = (agents: SavedAgent[], name: string) =>
  agents.find((agent) => name === ownerName(agent) || name === agent.address);

/** The card's name, with the address where another agent has that name too. */
export function labelOf({ address, card }: SavedAgent, agents: SavedAgent[]) {
  const isShared = agents.some((other) => other.address !== address && other.card.name === card.name);
  return isShared ? `${card.name} (${address.replace(/^https?:\/\//, "")})` : card.name;
}
