import { linkFile, type AgentCard, type Part } from "a2a-edge";
import { useMemo } from "preact/hooks";
import { Composer } from "../chat/Composer";
import { FollowingScroller } from "../chat/FollowingScroller";
import { Transcript, type ShownTurn } from "../chat/Transcript";
import { FileLinker } from "../content/file-links";
import { Problem } from "../controls/Problem";
import { formOf, refusalOf } from "../form/question";
import { QuestionForm } from "../form/QuestionForm";
import { needsSignIn } from "../sign-in/check";
import { Examples } from "./Examples";
import type { Chat } from "./state/chat";
import { isMissedGuess } from "./state/page";
import { goToChat, goToSignIn } from "./state/view";
import type { Workspace } from "./state/workspace";

const MOST_EXAMPLES = 4;

export function Introduction() {
  return (
    <div class="empty stack">
      <h2>Inspect any A2A agent</h2>
      <p>Enter its address above, or the address of its card. Requests go straight from your browser to the agent.</p>
    </div>
  );
}

function Welcome({ card, workspace }: { card: AgentCard; workspace: Workspace }) {
  const examples = card.skills.flatMap((skill) => skill.examples ?? []).slice(0, MOST_EXAMPLES);
  return (
    <div class="empty stack">
      <h2>{card.name}</h2>
      <p>{card.description}</p>
      {!workspace.credential.value && !!card.securityRequirements?.length && <button onClick={goToSignIn}>Go to sign-in</button>}
      {examples.length > 0 && <p class="muted">Write a message, or try an example:</p>}
      <Examples examples={examples} draft={workspace.draft} />
    </div>
  );
}

function Head({ chat, name }: { chat: Chat; name: string }) {
  const [list, shownId] = [chat.list.value, chat.shownId.value];
  const isNew = !list[shownId];
  function startNew() {
    chat.startNew();
    goToChat();
  }
  if (list.length === 0) return null;
  return (
    <div class="chat-head row">
      <h2 class="clip grow">{name}</h2>
      {(list.length > 1 || isNew) && (
        <select aria-label="Show conversation" value={shownId} onChange={(event) => chat.show(Number(event.currentTarget.value))}>
          {isNew && <option value={shownId}>New</option>}
          {list.toReversed().map(({ id, title }) => (
            <option key={id} value={id}>
              {id + 1}. {title}
            </option>
          ))}
        </select>
      )}
      {!isNew && (
        <button class="quiet" onClick={startNew}>
          New conversation
        </button>
      )}
    </div>
  );
}

function Trouble({ error }: { error: Error }) {
  if (error.name !== "QuotaExceededError") return <Problem title="That did not work" failure={error} />;
  return <Problem title="This conversation will not survive a reload" failure={{ message: "The tab's storage is full." }} />;
}

export function ChatPane({ workspace }: { workspace: Workspace }) {
  const { chat, draft } = workspace;
  const { turns: all, contextId, busy, reconnecting, resume, send, sendAgain, cancel } = chat.view.value;
  // An answer that did not fit its form is still in that form, with the reason.
  const turns = all.filter((turn) => !refusalOf(turn));
  const form = formOf(turns.findLast(({ task }) => task)?.task);
  const trouble = chat.trouble.value;
  const { found, agent, failure, thrown } = workspace.connection.value;
  const linker = useMemo(() => (agent && contextId ? (part: Part) => linkFile(agent, part, { contextId }) : undefined), [agent, contextId]);
  const last = turns.at(-1);
  const isClosed = chat.list.value[chat.shownId.value]?.isClosed;

  if (!found && chat.list.value.length === 0) {
    if (isMissedGuess.value) return <Introduction />;
    return (
      <p class="empty muted" role="status">
        {failure ? "No agent is connected." : `Connecting to ${workspace.target.value.address}…`}
      </p>
    );
  }

  async function answer(data: unknown) {
    const turn = await send({ data });
    if (turn?.task && document.activeElement === document.body) goToChat();
  }

  function remedy({ error, task, message, omitted }: ShownTurn) {
    const isWhole = !omitted?.some(({ id }) => id === message.messageId);
    return (
      <div class="row wrap">
        {needsSignIn(error) && <button onClick={goToSignIn}>Go to sign-in</button>}
        {(task || isWhole) && !isClosed && <button onClick={() => sendAgain()}>{task ? "Reconnect" : "Send again"}</button>}
      </div>
    );
  }

  return (
    <>
      <Head chat={chat} name={found?.card.name ?? workspace.target.value.address} />
      <FollowingScroller jumpOn={`${chat.shownId.value} ${turns.length}`}>
        {turns.length === 0 && found && <Welcome card={found.card} workspace={workspace} />}
        <FileLinker.Provider value={linker}>
          <Transcript turns={turns} busy={busy} reconnecting={reconnecting} onRetry={resume} timelines={chat.timelines.value} remedy={remedy} />
        </FileLinker.Provider>
        {form && !isClosed && (
          <QuestionForm key={`${chat.shownId.value} ${form.id}`} schema={form.schema} lastTurn={all.at(-1)} isSending={busy && !last?.task} onAnswer={answer} />
        )}
      </FollowingScroller>
      <div class="column stack">
        {trouble && trouble !== thrown && <Trouble error={trouble} />}
        {isClosed ? (
          <p class="notice caution">This conversation is from before you signed in, so it cannot go on. Start a new one.</p>
        ) : (
          <Composer text={draft.text} files={draft.files} card={found?.card} task={last?.task} busy={busy} onSend={() => chat.send(draft)} onCancel={() => cancel()} />
        )}
      </div>
    </>
  );
}
