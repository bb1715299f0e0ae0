import type { TaskStatus } from "a2a-edge";
import type { ComponentChildren } from "preact";
import { Problem, type Failure } from "../controls/Problem";
import { Reconnecting } from "../controls/Reconnecting";
import { lookOf } from "../task/states";
import { Exchange, type ShownTurn } from "./Exchange";

export type { ShownTurn };

/** Screen readers hear changes of state, and not every chunk. */
function announcement(turn: ShownTurn | undefined, reconnecting: Failure | undefined) {
  if (reconnecting) return "Reconnecting";
  if (turn?.reply) return "The agent replied";
  return turn?.task ? `Task: ${lookOf(turn.task.status.state).label}` : "";
}

function troubleWith({ task, error }: ShownTurn) {
  if (task) return "Lost track of the task";
  return error?.status && error.status < 500 ? "The message was refused" : "No answer";
}

interface Props {
  turns: readonly ShownTurn[];
  busy: boolean;
  /** Why the last turn's connection is being tried again, while it is. */
  reconnecting?: Failure | undefined;
  /** Tries it at once. */
  onRetry?: () => void;
  /** The statuses seen in each turn, by the id of its message. */
  timelines?: Record<string, TaskStatus[]>;
  /** Controls for a last turn that broke off. */
  remedy: (turn: ShownTurn) => ComponentChildren;
}

export function Transcript({ turns, busy, reconnecting, onRetry, timelines, remedy }: Props) {
  function ending(turn: ShownTurn) {
    const { task, reply, error } = turn;
    // The conversation has gone on, so this is a record and no longer an alarm.
    if (turn !== turns.at(-1)) return error && <p class="muted" title={error.message}>{troubleWith(turn)}.</p>;
    if (reconnecting) return <Reconnecting cause={reconnecting} onRetry={onRetry} />;
    if (busy) return !task && !reply && <p class="muted">Waiting for the agent…</p>;
    return error && <Problem title={troubleWith(turn)} failure={error}>{remedy(turn)}</Problem>;
  }
  return (
    <div class="transcript stack">
      {turns.map((turn, index) => (
        <article key={turn.message.messageId} class="stack" aria-label={`Turn ${index + 1}`}>
          <Exchange turn={turn} before={turns[index - 1]?.task} timeline={timelines?.[turn.message.messageId]} />
          {ending(turn)}
        </article>
      ))}
      <p class="unseen" role="status">
        {announcement(turns.at(-1), reconnecting)}
      </p>
    </div>
  );
}
