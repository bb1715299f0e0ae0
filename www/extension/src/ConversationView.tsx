import type { HostedConversation, RelayContent } from "a2a-edge/extension";
import { Composer, MESSAGE_FIELD } from "../../src/chat/Composer";
import { FollowingScroller } from "../../src/chat/FollowingScroller";
import { Transcript, type ShownTurn } from "../../src/chat/Transcript";
import { Problem } from "../../src/controls/Problem";
import { isOpen } from "../../src/task/states";
import { AccessNotice } from "./AccessNotice";
import { AgentSignIn } from "./AgentSignIn";
import { draftFor } from "./drafts";
import { askToDelete } from "./forget";
import { attempt, relay, shown, trouble } from "./panel-state";
import { addressIn, ownerName, type SavedAgent } from "./saved-agents";

const NOT_SENT = "The message was not sent";

const focusComposer = () => document.getElementById(MESSAGE_FIELD)?.focus();

/** A conversation from before signing in is another caller's to the agent. Only its open task can go on. */
const takesMessages = ({ agent: name, turns }: HostedConversation, agent: SavedAgent) =>
  name === ownerName(agent) || isOpen(turns.at(-1)?.task);

function Remedy({ conversation, agent, turn }: { conversation: HostedConversation; agent: SavedAgent; turn: ShownTurn }) {
  const { id, turns } = conversation;
  const act = (label: string, title: string, action: () => Promise<unknown>) => (
    <button onClick={() => (focusComposer(), attempt(title, action))}>{label}</button>
  );
  if (turn.task) return act("Reconnect", "Could not reconnect", () => relay.resume(id));
  if (turn.omitted) return null;

  const isAnswered = turns.some(({ task, reply }) => task ?? reply);
  async function sendAfresh() {
    await relay.start(ownerName(agent), turn.message.parts);
    if (turns.length === 1 && !draftFor(id).value) await relay.remove(id);
  }
  if (!takesMessages(conversation, agent)) return act("Send again", NOT_SENT, sendAfresh);
  return (
    <div class="row wrap">
      {act("Send again", NOT_SENT, () => relay.sendAgain(id))}
      {isAnswered && act("Send in a new conversation", NOT_SENT, sendAfresh)}
    </div>
  );
}

function MessageBox({ conversation, agent }: { conversation: HostedConversation | undefined; agent: SavedAgent }) {
  const draft = draftFor(conversation?.id ?? agent.address);
  const continued = conversation && takesMessages(conversation, agent) ? conversation : undefined;
  const post = (content: RelayContent) => (continued ? relay.send(continued.id, content) : relay.start(ownerName(agent), content));

  async function send() {
    const text = draft.value;
    draft.value = "";
    if (!(await attempt(NOT_SENT, () => post(text)))) draft.value = [text, draft.value].filter(Boolean).join("\n");
  }

  return (
    <>
      {conversation && conversation.agent !== ownerName(agent) && (
        <p class="muted">
          This conversation began before you signed in.{" "}
          {continued ? "Its task goes on without your credential." : "Your next message starts a new one."}
        </p>
      )}
      <Composer
        text={draft}
        task={continued?.turns.at(-1)?.task}
        busy={!!continued?.busy}
        onSend={send}
        onCancel={() => continued && attempt("Could not cancel", () => relay.cancel(continued.id))}
      />
    </>
  );
}

function needsSignIn(agent: SavedAgent, conversation: HostedConversation | undefined) {
  if (agent.credential) return !!agent.refused;
  const error = conversation?.turns.at(-1)?.error ?? conversation?.error;
  return error?.code === "UNAUTHENTICATED";
}

/** The shown conversation, or else a new one. */
export function ConversationView() {
  const { conversation, agent } = shown.value;
  const { id, turns = [], busy = false, error, reconnecting } = conversation ?? {};
  const remedy = (turn: ShownTurn) => conversation && agent && <Remedy conversation={conversation} agent={agent} turn={turn} />;
  const tryNow = () => id && attempt("Could not reconnect", () => relay.resume(id));
  const problem = trouble.value ?? (error && { title: "That did not work", failure: error });

  return (
    <main class="chat">
      <FollowingScroller jumpOn={`${id} ${turns.length}`}>
        {conversation ? (
          <h2 class="muted addressee">
            {agent?.card.name} <code>{addressIn(conversation.agent)}</code>
          </h2>
        ) : (
          <div class="empty stack">
            <h2>{agent?.card.name}</h2>
            <code class="muted">{agent?.address}</code>
            <p>Right-click a selection or a page to send it to this agent, or write a message below.</p>
          </div>
        )}
        <Transcript key={id} turns={turns} busy={busy} reconnecting={reconnecting} onRetry={tryNow} remedy={remedy} />
        {agent ? <AccessNotice address={agent.address} /> : <p class="muted">This agent was removed, or you signed out of it.</p>}
        {agent && needsSignIn(agent, conversation) && (
          <section class="box" aria-label="Sign in">
            <AgentSignIn agent={agent} />
          </section>
        )}
        {id && (
          <button class="quiet" onClick={async () => (await askToDelete(id)) && focusComposer()}>
            Delete this conversation
          </button>
        )}
      </FollowingScroller>
      <div class="column stack">
        {problem && <Problem {...problem} />}
        {agent && <MessageBox conversation={conversation} agent={agent} />}
      </div>
    </main>
  );
}
