import type { AgentCard } from "a2a-edge";
import { Composer } from "../chat/Composer";
import { FollowingScroller } from "../chat/FollowingScroller";
import { Transcript, type ShownTurn } from "../chat/Transcript";
import { Problem } from "../controls/Problem";
import type { Chat } from "./chat";
import { Examples } from "./Examples";
import { chosenPane, draft } from "./view";

const MOST_EXAMPLES = 4;

function SignInButton() {
  function showForm() {
    chosenPane.value = "Agent";
    requestAnimationFrame(() => document.querySelector<HTMLElement>("#sign-in :is(input, button)")?.focus());
  }
  return <button onClick={showForm}>Go to sign-in</button>;
}

function Welcome({ card, signedIn }: { card: AgentCard; signedIn: boolean }) {
  const examples = card.skills.flatMap((skill) => skill.examples ?? []).slice(0, MOST_EXAMPLES);
  return (
    <div class="empty stack">
      <h2>{card.name}</h2>
      <p>{card.description}</p>
      {!signedIn && !!card.securityRequirements?.length && <SignInButton />}
      {examples.length > 0 && <p class="muted">Write a message, or try an example:</p>}
      <Examples examples={examples} />
    </div>
  );
}

export function ChatPane({ chat, signedIn }: { chat: Chat; signedIn: boolean }) {
  const { turns, busy } = chat.state.value;

  function send() {
    const { text, files } = draft;
    void chat.send(text.value.trim() ? [text.value, ...files.value] : files.value);
    text.value = "";
    files.value = [];
  }

  const remedy = ({ error, task, message }: ShownTurn) => (
    <div class="row">
      {error?.code === "UNAUTHENTICATED" && <SignInButton />}
      {task && <button onClick={chat.resume}>Reconnect</button>}
      {!task && <button onClick={() => chat.send(message.parts)}>Send again</button>}
    </div>
  );

  return (
    <>
      {turns.length > 0 && (
        <div class="chat-head row">
          <h2 class="clip grow">{chat.agent.card.name}</h2>
          <button class="quiet" onClick={() => chat.startOver()}>
            New conversation
          </button>
        </div>
      )}
      <FollowingScroller jumpOn={turns.length}>
        {turns.length === 0 && <Welcome card={chat.agent.card} signedIn={signedIn} />}
        <Transcript turns={turns} busy={busy} timelines={chat.timelines.value} remedy={remedy} />
        {chat.trouble.value && <Problem {...chat.trouble.value} />}
      </FollowingScroller>
      <div class="column">
        <Composer {...draft} task={turns.at(-1)?.task} busy={busy} onSend={send} onCancel={chat.cancel} />
      </div>
    </>
  );
}
