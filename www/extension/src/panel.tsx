import { textOf } from "a2a-edge";
import { render } from "preact";
import { AgentList } from "./AgentList";
import type { SavedAgent } from "./agents";
import { ConversationView } from "./ConversationView";
import { agents, chosen, conversations, failure, managesAgents, shown } from "./panel-state";

const TITLE_LENGTH = 60;

function Picker({ saved, agent }: { saved: SavedAgent[]; agent: SavedAgent }) {
  const nameOf = (address: string) => saved.find((each) => each.address === address)?.card.name ?? address;
  function choose(value: string) {
    chosen.value = value;
    failure.value = undefined;
  }
  return (
    <select
      class="grow"
      aria-label="Show conversation"
      value={shown.value?.id ?? agent.address}
      onChange={(event) => choose(event.currentTarget.value)}
    >
      {saved.map(({ address, card }) => (
        <option key={address} value={address}>
          New with {card.name}
        </option>
      ))}
      {conversations.value.toReversed().map(({ id, agent, turns: [first] }) => (
        <option key={id} value={id}>
          {nameOf(agent)}: {first ? textOf(first.message).slice(0, TITLE_LENGTH) : "not sent"}
        </option>
      ))}
    </select>
  );
}

function Panel() {
  const saved = agents.value;
  if (!saved) return null;
  const agent = saved.find(({ address }) => address === chosen.value) ?? saved[0];
  const showsChat = agent && !managesAgents.value;
  function switchView() {
    managesAgents.value = !managesAgents.value;
    failure.value = undefined;
  }
  return (
    <>
      <header class="bar row">
        {showsChat ? <Picker saved={saved} agent={agent} /> : <h1 class="grow">Agents</h1>}
        {agent && <button onClick={switchView}>{showsChat ? "Agents" : "Done"}</button>}
      </header>
      {showsChat ? <ConversationView agent={agent} /> : <AgentList agents={saved} />}
    </>
  );
}

render(<Panel />, document.body);
