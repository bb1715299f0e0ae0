import { toAddress } from "a2a-edge";
import { useState } from "preact/hooks";
import { foreignOrigin } from "../../src/address";
import { Disclosure } from "../../src/controls/Disclosure";
import { Problem } from "../../src/controls/Problem";
import { SignIn } from "../../src/sign-in/SignIn";
import { addAgent, oauth, removeAgent, saveAgent, type SavedAgent } from "./agents";
import { attempt, conversations, failure, managesAgents, relay } from "./panel-state";

async function forget(address: string) {
  await Promise.all(conversations.value.filter(({ agent }) => agent === address).map(({ id }) => relay.remove(id)));
  await removeAgent(address);
}

function AgentEntry({ agent: { address, card, endpoint, credential } }: { agent: SavedAgent }) {
  const elsewhere = foreignOrigin(endpoint, address);
  return (
    <li class="box stack">
      <div class="row">
        <h2 class="clip grow">{card.name}</h2>
        <button class="quiet" aria-label={`Remove ${card.name}`} onClick={() => attempt(() => forget(address))}>
          Remove
        </button>
      </div>
      <code class="muted">{address}</code>
      <p>{card.description}</p>
      {elsewhere && <p class="notice caution">Messages go to {elsewhere}.</p>}
      {card.securitySchemes && (
        <Disclosure summary={credential ? "Signed in" : "Not signed in"}>
          <SignIn
            card={card}
            foreignOrigin={elsewhere}
            oauth={oauth}
            signedIn={!!credential}
            onChange={(changed) => attempt(() => saveAgent(address, changed))}
          />
        </Disclosure>
      )}
    </li>
  );
}

export function AgentList({ agents }: { agents: SavedAgent[] }) {
  const [adding, setAdding] = useState(false);

  async function add(event: SubmitEvent) {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    const address = toAddress(String(new FormData(form).get("address")));
    const credential = agents.find((agent) => agent.address === address)?.credential;
    managesAgents.value = true;
    setAdding(true);
    if (await attempt(() => addAgent(address, credential))) form.reset();
    setAdding(false);
  }

  return (
    <main class="agents stack">
      <form class="row" onSubmit={add}>
        <input class="grow" name="address" aria-label="Agent address" placeholder="https://agent.example" required />
        <button class="primary" disabled={adding}>
          Add
        </button>
      </form>
      {failure.value && <Problem title="That did not work" failure={failure.value} />}
      {agents.length === 0 && (
        <div class="empty stack">
          <h2>Add an agent</h2>
          <p>Enter the address of any A2A agent. The browser will ask you to allow access to that host alone.</p>
        </div>
      )}
      <ul class="bare stack" aria-label="Saved agents">
        {agents.map((agent) => (
          <AgentEntry key={agent.address} agent={agent} />
        ))}
      </ul>
    </main>
  );
}
