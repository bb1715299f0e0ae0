import { toAddress } from "a2a-edge";
import { WireLog } from "../wire/WireLog";
import { AgentPane } from "./AgentPane";
import { ChatPane } from "./ChatPane";
import { connection, connectTo } from "./connection";
import { Tabs } from "./Tabs";
import { TasksPane } from "./TasksPane";
import { ThemeButton } from "./ThemeButton";
import { Unconnected } from "./Unconnected";
import { isWide, shownPane } from "./view";

function AddressForm() {
  const { address, isGuess, chat } = connection.value;
  const shown = isGuess && !chat ? "" : address;
  function submit(event: SubmitEvent) {
    event.preventDefault();
    connectTo(toAddress(String(new FormData(event.currentTarget as HTMLFormElement).get("address"))));
  }
  return (
    <form class="address row grow" onSubmit={submit}>
      <input
        key={shown}
        class="grow"
        name="address"
        aria-label="Agent address"
        placeholder="https://agent.example"
        defaultValue={shown}
        inputMode="url"
        autocapitalize="off"
        spellcheck={false}
        required
      />
      <button>{isWide.value ? "Connect" : "Go"}</button>
    </form>
  );
}

function SidePane() {
  const { chat, address, signedIn = false } = connection.value;
  if (shownPane.value === "Wire") return <WireLog />;
  if (!chat) return <p class="empty muted">No agent is connected.</p>;
  if (shownPane.value === "Tasks") return <TasksPane chat={chat} />;
  return <AgentPane agent={chat.agent} address={address} signedIn={signedIn} />;
}

export function App() {
  const { chat, signedIn = false } = connection.value;
  const pane = shownPane.value;
  return (
    <>
      <header class="bar row">
        <h1 class={isWide.value ? "row" : "unseen"}>
          <img src="icon.svg" alt="" width="26" height="26" />
          A2A Inspector
        </h1>
        <AddressForm />
        <ThemeButton />
      </header>
      <main>
        <section id="chat" class="chat" aria-label="Chat" hidden={!isWide.value && pane !== "Chat"}>
          {chat ? <ChatPane chat={chat} signedIn={signedIn} /> : <Unconnected {...connection.value} />}
        </section>
        <Tabs />
        <section id="side" role="tabpanel" aria-labelledby={`tab-${pane}`} hidden={pane === "Chat"}>
          <h2 class="unseen">{pane}</h2>
          <SidePane />
        </section>
      </main>
    </>
  );
}
