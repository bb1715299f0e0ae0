import { textOf, type Task } from "a2a-edge";
import { MessageView } from "../chat/MessageView";
import { Json } from "../content/Json";
import { Disclosure } from "../controls/Disclosure";
import { Problem } from "../controls/Problem";
import { Time } from "../controls/Time";
import { ArtifactView } from "../task/ArtifactView";
import { StateBadge } from "../task/Timeline";
import type { Chat } from "./chat";
import { useAnswer } from "./use-answer";
import { goToChat } from "./view";

interface Props {
  chat: Chat;
  listed: Task;
}

function Details({ chat, listed }: Props) {
  const { answer: task, failure } = useAnswer((signal) => chat.agent.getTask(listed.id, { signal }), [listed]);
  if (failure) return <Problem title="Could not read the task" failure={failure} />;
  if (!task) return <p class="muted">Loading…</p>;
  const messages = new Map([...(task.history ?? []), task.status.message].map((each) => [each?.messageId, each]));
  return (
    <>
      <button
        onClick={() => {
          chat.startOver(task);
          goToChat();
        }}
      >
        Continue in the chat
      </button>
      {[...messages.values()].map((message) => message && <MessageView message={message} />)}
      {task.artifacts?.map((artifact) => <ArtifactView key={artifact.artifactId} artifact={artifact} />)}
      <Disclosure summary="The task as JSON">
        <Json value={task} />
      </Disclosure>
    </>
  );
}

export function TaskRow({ chat, listed }: Props) {
  const lastMessage = listed.history?.at(-1);
  const summary = (
    <>
      <StateBadge state={listed.status.state} />
      <span class="task-title clip grow">{(lastMessage && textOf(lastMessage)) || listed.id}</span>
      <Time at={listed.status.timestamp} format="full" />
    </>
  );
  return (
    <Disclosure summary={summary}>
      <Details chat={chat} listed={listed} />
    </Disclosure>
  );
}
