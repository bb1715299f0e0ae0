import { useState } from "preact/hooks";
import { checkedAddress, foreignOrigin } from "../../src/address";
import { Problem } from "../../src/controls/Problem";
import { AccessNotice } from "./AccessNotice";
import { addAgent } from "./agent-actions";
import { AgentSignIn } from "./AgentSignIn";
import { askToRemove } from "./forget";
import { attempt, managesAgents, trouble } from "./panel-state";
import { labelOf, type SavedAgent } from "./saved-agents";

const ADDRESS_FIELD = "address";

function signInState({ credential, refused }: SavedAgent) {
  if (!credential) return "Not signed in";
  return refused ? "Sign-in refused" : "Signed in";
}

function AgentEntry({ agent, label }: { agent: SavedAgent; label: string }) {
  const { address, card, endpoint, credential } = agent;
  const elsewhere = foreignOrigin(endpoint, address);
  async function remove() {
    if (await askToRemove(agent)) document.getElementById(ADDRESS_FIELD)?.focus();
  }
  return (
    <li class="box stack">
      <div class="row">
        <h2 class="clip grow">{card.name}</h2>
        <button class="quiet" aria-label={`Remove ${label}`} onClick={remove}>
          Remove
        </button>
      </div>
      <code class="muted">{address}</code>
      <p>{card.description}</p>
      <AccessNotice address={address} />
      {elsewhere && <p class="notice caution">Messages go to {elsewhere}.</p>}
      {new URL(endpoint).hostname !== new URL(address).hostname && <AccessNotice address={endpoint} />}
      {(card.securitySchemes || credential) && (
        <details class="disclosure">
          <summary class="row">{signInState(agent)}</summary>
          <div class="stack">
            <AgentSignIn agent={agent} />
          </div>
        </details>
      )}
    </li>
  );
}

/** It is hidden, and not unmounted, so that what is half typed stays. */
export function AgentList({ agents, hidden }: { agents: SavedAgent[]; hidden: boolean }) {
  const [adding, setAdding] = useState(false);

  async function add(event: SubmitEvent) {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    const typed = String(new FormData(form).get("address"));
    managesAgents.value = true;
    setAdding(true);
    if (await attempt("Could not add the agent", () => addAgent(checkedAddress(typed)))) form.reset();
    setAdding(false);
  }

  return (
    <main class="agents stack" hidden={hidden}>
      <form class="row" onSubmit={add}>
        <input
          id={ADDRESS_FIELD}
          class="grow"
          name="address"
          aria-label="Agent address"
          placeholder="https://agent.example"
          autocapitalize="off"
          spellcheck={false}
          required
        />
        <button class="primary" disabled={adding}>
          Add
        </button>
      </form>
      {!hidden && trouble.value && <Problem {...trouble.value} />}
      {agents.length === 0 && (
        <div class="empty stack">
          <h2>Add an agent</h2>
          <p>Enter the address of any A2A agent. The browser will ask you to allow access to that host alone.</p>
        </div>
      )}
      <ul class="bare stack" aria-label="Saved agents">
        {agents.map((agent) => (
          <AgentEntry key={agent.address} agent={agent} label={labelOf(agent, agents)} />
        ))}
      </ul>
    </main>
  );
}
