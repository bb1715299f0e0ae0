import type { Message, Task } from "a2a-edge";
import { MessageView } from "../chat/MessageView";
import { ArtifactView } from "./ArtifactView";
import { isOpen, isWaiting } from "./states";
import { Updates } from "./Updates";

interface Props {
  task: Task;
  /** The message that this turn began with. */
  asked: Message;
  /** The same task as the turn before left it. */
  before: Task | undefined;
}

const isSame = (one: unknown, other: unknown) => one === other || JSON.stringify(one) === JSON.stringify(other);

function newArtifacts({ task, before }: Props) {
  const shown = before?.artifacts ?? [];
  return (task.artifacts ?? []).filter((artifact) => !shown.some((old) => old.artifactId === artifact.artifactId && isSame(old, artifact)));
}

function newMessages({ task, asked, before }: Props) {
  const { history = [], status } = task;
  const all = status.message && !history.some((each) => each.messageId === status.message?.messageId && isSame(each, status.message)) ? [...history, status.message] : history;
  const shown = new Set([...(before?.history ?? []), before?.status.message].map((each) => each?.messageId));
  const start = all.findLastIndex(({ messageId }) => messageId === asked.messageId) + 1;
  return all.slice(start).filter(({ role, messageId }) => role !== "ROLE_USER" && !shown.has(messageId));
}

/** What a task gave in one turn. */
export function TaskOutput(props: Props) {
  const { task } = props;
  const closing = isOpen(task) && !isWaiting(task) ? undefined : task.status.message;
  const updates = newMessages(props).filter((each) => each.messageId !== closing?.messageId || !isSame(each, closing));
  return (
    <>
      <Updates messages={updates} />
      {newArtifacts(props).map((artifact) => (
        <ArtifactView key={artifact.artifactId} artifact={artifact} />
      ))}
      {closing && <MessageView message={closing} />}
    </>
  );
}
