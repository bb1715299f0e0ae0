import { closingOf, textOf, type Message, type Task } from "a2a-edge";
import type { ShownTurn } from "../chat/Exchange";
import { MessageView } from "../chat/MessageView";
import { ArtifactView } from "./ArtifactView";
import { isRunning } from "./states";
import { Updates } from "./Updates";

interface Props {
  turn: ShownTurn;
  task: Task;
  /** The same task as the turn before left it. */
  before: Task | undefined;
}

const isSame = (one: unknown, other: unknown) => one === other || JSON.stringify(one) === JSON.stringify(other);
const isSameMessage = (one: Message, other: Message | undefined) => one.messageId === other?.messageId && isSame(one.parts, other.parts);

function newArtifacts({ task, before }: Props) {
  const shown = before?.artifacts ?? [];
  return (task.artifacts ?? []).filter((artifact) => !shown.some((old) => old.artifactId === artifact.artifactId && isSame(old, artifact)));
}

/** The agent's messages in this turn. A history may lack the turn's own message, or the status's. */
function newMessages({ turn, task: { history = [], status }, before }: Props) {
  const all = status.message && !history.some((each) => isSameMessage(each, status.message)) ? [...history, status.message] : history;
  const shown = new Set([...(before?.history ?? []), before?.status.message].map((each) => each?.messageId));
  const start = all.findLastIndex(({ messageId }) => messageId === turn.message.messageId) + 1;
  return all.slice(start).filter(({ role, messageId }) => role !== "ROLE_USER" && !shown.has(messageId));
}

/** What a task gave in one turn. The package decides what of it is the answer. */
export function TaskOutput(props: Props) {
  const { turn, task } = props;
  const artifacts = newArtifacts(props);
  const isUnderWay = isRunning(task) && !turn.reply;
  const lastWord = isUnderWay ? undefined : task.status.message;
  const draft: Message | undefined = turn.draft ? { messageId: "draft", role: "ROLE_AGENT", parts: [{ text: turn.draft }] } : undefined;
  // To say again what an earlier turn's artifact said is no repeat.
  const closing = isUnderWay ? draft : (closingOf(task) ?? (artifacts.length > 0 ? undefined : lastWord));

  const answer = turn.text || (turn.draft ?? "");
  const isTold = (message: Message) =>
    answer.includes(textOf(message).trim()) &&
    message.parts.every((part) => part.text !== undefined || closing?.parts.some((other) => isSame(part, other)));
  return (
    <>
      <Updates messages={newMessages(props).filter((each) => !isSameMessage(each, lastWord))} isTold={isTold} />
      {artifacts.map((artifact) => (
        <ArtifactView key={artifact.artifactId} artifact={artifact} />
      ))}
      {closing && <MessageView message={closing} />}
    </>
  );
}
