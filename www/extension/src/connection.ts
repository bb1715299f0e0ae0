import { A2AError, connect, type Agent, type ConnectOptions, type Credentials, type TokenSource } from "a2a-edge";
import { fetchFresh } from "../../src/address";
import { optionsFor } from "../../src/sign-in/credential";
import { hasAccess } from "./access";
import { agentNamed, amend, ownerName, savedAgents, type SavedAgent } from "./saved-agents";

/** How long a message waits for a fresh card. */
const CARD_WAIT_MS = 3000;

export const connectAfresh = (address: string, options: ConnectOptions) => connect(address, { ...options, fetch: fetchFresh });

export const descriptionOf = (agent: Agent) => ({ card: agent.card, endpoint: agent.interface.url });

/** Options that send the credential, and store what becomes of it: a renewal, or a refusal. */
function signedIn(saved: SavedAgent): ConnectOptions {
  const options = optionsFor(saved.credential, (credential) => void amend(saved, { credential }));
  const auth = options.auth as Credentials;
  let wasRefused = !!saved.refused;
  function note(refused: boolean) {
    if (refused !== wasRefused) void amend(saved, { refused: (wasRefused = refused) });
  }
  const watched =
    (source: TokenSource): TokenSource =>
    (request) =>
      Promise.resolve(source(request)).catch((error: A2AError) => {
        if (error.code === "UNAUTHENTICATED") note(true);
        throw error;
      });
  const calls = new Set<number>();
  return {
    ...options,
    auth: { ...auth, bearer: typeof auth.bearer === "function" ? watched(auth.bearer) : auth.bearer },
    onExchange(step) {
      // A card is public, so its reply says nothing of the credential.
      if (step.type === "request" && step.method === "POST") calls.add(step.id);
      if (step.type === "response" && calls.delete(step.id) && step.status < 500) note(step.status === 401);
    },
  };
}

/** Conversations with one agent share a session, since a refresh token may be good for one use. */
const sessions = new Map<string, { revision: string | undefined; options: ConnectOptions }>();

function sharedOptions(saved: SavedAgent): ConnectOptions {
  const known = sessions.get(saved.address);
  if (known && known.revision === saved.revision) return known.options;
  const options = signedIn(saved);
  sessions.set(saved.address, { revision: saved.revision, options });
  return options;
}

/** Connects for the conversations of this name. Those that began before signing in stay anonymous. */
export async function connectToSaved(name: string) {
  const saved = agentNamed(await savedAgents(), name);
  if (!saved) throw new A2AError("PERMISSION_DENIED", "The agent was removed, or you signed out of it.");
  if (!(await hasAccess(saved.address))) throw new A2AError("PERMISSION_DENIED", `Access to ${saved.address} was withdrawn.`);
  const options = saved.credential && name === ownerName(saved) ? sharedOptions(saved) : {};
  const agent = await connectAfresh(saved.address, { ...options, signal: AbortSignal.timeout(CARD_WAIT_MS) }).catch(() => undefined);
  if (!agent) return connectBySavedCard(saved, options);
  await amend(saved, descriptionOf(agent));
  return agent;
}

/** With it, a message to an agent that is down still becomes a turn, which is stored and can be sent again. */
function connectBySavedCard({ address, card, endpoint }: SavedAgent, options: ConnectOptions) {
  const supportedInterfaces = card.supportedInterfaces.map((offered) => (URL.canParse(offered.url) ? offered : { ...offered, url: endpoint }));
  return connect({ ...card, supportedInterfaces }, { ...options, cardUrl: address });
}
