import { render } from "preact";
import { AgentList } from "./AgentList";
import { Confirmation } from "../../src/controls/Confirmation";
import { ConversationView } from "./ConversationView";
import { agents, conversations, managesAgents, trouble } from "./panel-state";
import { Picker } from "./Picker";

function switchView() {
  managesAgents.value = !managesAgents.value;
  trouble.value = undefined;
}

function Panel() {
  const saved = agents.value;
  if (!saved || !conversations.value) return null;
  const hasAgents = saved.length > 0;
  const showsChat = hasAgents && !managesAgents.value;
  return (
    <>
      <header class="bar row">
        <h1 class={showsChat ? "unseen" : "grow"}>{showsChat ? "Conversations" : "Agents"}</h1>
        {showsChat && <Picker agents={saved} />}
        {hasAgents && <button onClick={switchView}>{showsChat ? "Agents" : "Done"}</button>}
      </header>
      {showsChat && <ConversationView />}
      <AgentList agents={saved} hidden={showsChat} />
      <Confirmation />
    </>
  );
}

// Left to the browser, a dropped file would open in place of the panel.
for (const type of ["dragover", "drop"] as const) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (type === "drop") trouble.value = { title: "The file was not attached", failure: { message: "This panel sends only text." } };
  });
}

render(<Panel />, document.body);
