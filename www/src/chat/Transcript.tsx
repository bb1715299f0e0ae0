import type { SavedConversation, Task, TaskStatus } from "a2a-edge";
import type { ComponentChildren } from "preact";
import { Problem } from "../controls/Problem";
import { ArtifactView } from "../task/ArtifactView";
import { lookOf } from "../task/states";
import { Timeline } from "../task/Timeline";
import { MessageView } from "./MessageView";

export type ShownTurn = SavedConversation["turns"][number];

/** An answer shares its task with the question's turn, which has shown some artifacts already. */
function newArtifacts(task: Task, before: Task | undefined) {
  const shown = before?.id === task.id ? (before.artifacts ?? []) : [];
  return (task.artifacts ?? []).filter((artifact) =>
    shown.every((old) => old.artifactId !== artifact.artifactId || JSON.stringify(old) !== JSON.stringify(artifact)),
  );
}

/** Screen readers hear changes of state, and not every chunk. */
function announcement(turn: ShownTurn | undefined) {
  if (turn?.task) return `Task: ${lookOf(turn.task.status.state).label}`;
  return turn?.reply ? "The agent replied" : "";
}

function troubleWith({ task, error }: ShownTurn) {
  if (task) return "Lost track of the task";
  return error?.status && error.status < 500 ? "The message was refused" : "No answer";
}

interface Props {
  turns: readonly ShownTurn[];
  busy: boolean;
  /** The statuses seen in each turn, by the id of its message. */
  timelines?: Record<string, TaskStatus[]>;
  /** Controls for a last turn that broke off. */
  remedy: (turn: ShownTurn) => ComponentChildren;
}

export function Transcript({ turns, busy, timelines, remedy }: Props) {
  return (
    <div class="transcript stack">
      {turns.map((turn, index) => {
        const { message, task, reply, error } = turn;
        const isLast = index === turns.length - 1;
        return (
          <article key={message.messageId} class="stack" aria-label={`Turn ${index + 1}`}>
            {message.parts.length > 0 && <MessageView message={message} />}
            {reply && <MessageView message={reply} />}
            {task && (
              <div class="task box stack">
                <Timeline statuses={timelines?.[message.messageId] ?? [task.status]} />
                {newArtifacts(task, turns[index - 1]?.task).map((artifact) => (
                  <ArtifactView key={artifact.artifactId} artifact={artifact} />
                ))}
                {task.status.message && <MessageView message={task.status.message} />}
              </div>
            )}
            {isLast && busy && !task && !reply && <p class="muted">Waiting for the agent…</p>}
            {error && (
              <Problem title={troubleWith(turn)} failure={error}>
                {isLast && !busy && remedy(turn)}
              </Problem>
            )}
          </article>
        );
      })}
      <p class="unseen" role="status">
        {announcement(turns.at(-1))}
      </p>
    </div>
  );
}
