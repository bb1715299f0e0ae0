import { signal } from "@preact/signals";
import { Composer } from "../../src/chat/Composer";
import { FollowingScroller } from "../../src/chat/FollowingScroller";
import { Transcript, type ShownTurn } from "../../src/chat/Transcript";
import { Problem } from "../../src/controls/Problem";
import type { SavedAgent } from "./agents";
import { attempt, failure, relay, shown } from "./panel-state";

const draft = signal("");

/** The shown conversation, or else a new one with `agent`. */
export function ConversationView({ agent }: { agent: SavedAgent }) {
  const { id, turns = [], busy = false, error } = shown.value ?? {};
  const problem = failure.value ?? error;

  async function send() {
    const text = draft.value;
    draft.value = "";
    if (!(await attempt(() => (id ? relay.send(id, text) : relay.start(agent.address, text))))) draft.value ||= text;
  }

  const remedy = ({ task, message }: ShownTurn) =>
    id && (
      <button onClick={() => attempt(() => (task ? relay.resume(id) : relay.send(id, message.parts)))}>
        {task ? "Reconnect" : "Send again"}
      </button>
    );

  return (
    <main class="chat">
      <FollowingScroller jumpOn={`${id} ${turns.length}`}>
        {!id && (
          <div class="empty stack">
            <h2>{agent.card.name}</h2>
            <p>Right-click a selection or a page to send it to this agent, or write a message below.</p>
          </div>
        )}
        <Transcript turns={turns} busy={busy} remedy={remedy} />
        {problem && <Problem title="That did not work" failure={problem} />}
        {id && !busy && (
          <button class="quiet" onClick={() => attempt(() => relay.remove(id))}>
            Delete this conversation
          </button>
        )}
      </FollowingScroller>
      <div class="column">
        <Composer
          text={draft}
          task={turns.at(-1)?.task}
          busy={busy}
          onSend={send}
          onCancel={() => id && attempt(() => relay.cancel(id))}
        />
      </div>
    </main>
  );
}
