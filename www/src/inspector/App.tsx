import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Confirmation } from "../controls/Confirmation";
import { WirePane } from "../wire/WirePane";
import { AgentPane } from "./agent/AgentPane";
import { ChatPane, Introduction } from "./ChatPane";
import { ConnectionNotice } from "./ConnectionNotice";
import { askedAddress, enterAddress, shownWorkspace } from "./state/page";
import { isWide, lastFocused, shownPane, type Pane } from "./state/view";
import { Tabs } from "./Tabs";
import { TasksPane } from "./tasks/TasksPane";
import { ThemeButton } from "../controls/ThemeButton";

function AddressForm() {
  const field = useRef<HTMLInputElement>(null);
  const shown = askedAddress.value ?? (shownWorkspace.value?.connection.value.found ? location.origin : "");
  useLayoutEffect(() => void ((field.current as HTMLInputElement).value = shown), [shown]);
  function submit(event: SubmitEvent) {
    event.preventDefault();
    enterAddress(field.current?.value ?? "");
  }
  return (
    <form class="address row grow" onSubmit={submit}>
      <input
        ref={field}
        class="grow"
        aria-label="Agent address"
        placeholder="https://agent.example"
        inputMode="url"
        autocapitalize="off"
        spellcheck={false}
      />
      <button>{isWide.value ? "Connect" : "Go"}</button>
    </form>
  );
}

/** A pane that is not shown stays on the page, with its filters, its open rows and whatever was typed in it. */
function PaneFrame({ pane, children }: { pane: Pane; children: ComponentChildren }) {
  const isTab = pane !== "Chat" || !isWide.value;
  return (
    <section
      id={`pane-${pane}`}
      class={pane === "Chat" ? "chat" : "side"}
      {...(isTab ? { role: "tabpanel", "aria-labelledby": `tab-${pane}` } : { "aria-label": pane })}
      hidden={isTab && pane !== shownPane.value}
      onFocusIn={({ target }) => lastFocused.set(pane, target as HTMLElement)}
    >
      {pane !== "Chat" && <h2 class="unseen">{pane}</h2>}
      {children ?? <p class="empty muted">No agent is connected.</p>}
    </section>
  );
}

export function App() {
  const workspace = shownWorkspace.value;
  // Keyed, so that nothing typed or opened for one agent or person is left for the next.
  const key = workspace?.id;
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
        <ConnectionNotice />
        <PaneFrame pane="Chat">{workspace ? <ChatPane key={key} workspace={workspace} /> : <Introduction />}</PaneFrame>
        <Tabs />
        <PaneFrame pane="Agent">{workspace && <AgentPane key={key} workspace={workspace} />}</PaneFrame>
        <PaneFrame pane="Tasks">{workspace && <TasksPane key={key} workspace={workspace} />}</PaneFrame>
        <PaneFrame pane="Wire">{workspace && <WirePane key={key} log={workspace.log} />}</PaneFrame>
      </main>
      <Confirmation />
    </>
  );
}
