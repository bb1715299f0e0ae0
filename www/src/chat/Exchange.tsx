import type { SavedConversation, Task, TaskStatus } from "a2a-edge";
import { useMemo } from "preact/hooks";
import { TaskOutput } from "../task/TaskOutput";
import { Timeline } from "../task/Timeline";
import { MessageView } from "./MessageView";
import { Omitted } from "./Omitted";

export type ShownTurn = SavedConversation["turns"][number];

interface Props {
  turn: ShownTurn;
  /** The task of the turn before. */
  before: Task | undefined;
  timeline?: TaskStatus[] | undefined;
}

/** A message and its answer. Earlier turns are left alone while a later one streams. */
export function Exchange({ turn, before, timeline }: Props) {
  const { message, task, reply } = turn;
  return useMemo(
    () => (
      <>
        {message.parts.length > 0 && <MessageView message={message} />}
        <Omitted parts={turn.omitted} />
        {reply && !task && (
          <div class="answer">
            <MessageView message={reply} />
          </div>
        )}
        {task && (
          <div class="answer task box stack">
            <Timeline statuses={[...(timeline ?? []), task.status]} />
            <TaskOutput turn={turn} task={task} before={before?.id === task.id ? before : undefined} />
          </div>
        )}
      </>
    ),
    [turn, before, timeline],
  );
}
