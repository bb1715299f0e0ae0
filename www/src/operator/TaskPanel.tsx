import type { Operator, OwnerFilter, TaskRecord } from "a2a-edge/operator";
import { useEffect, useRef } from "preact/hooks";
import { Code } from "../content/Json";
import { Disclosure } from "../controls/Disclosure";
import { Problem } from "../controls/Problem";
import { Time } from "../controls/Time";
import { useAnswer } from "../controls/use-answer";
import { WholeTask } from "../task/WholeTask";
import { CallerActions } from "./CallerActions";
import { whoseOf } from "./Filter";
import { Badge } from "./phases";
import { go, query } from "./query";
import { revision } from "./session";
import { Steps } from "./Steps";
import { TaskActions } from "./TaskActions";
import { describeOwner } from "./wording";

function Facts({ task, owner, internals: { phase, wakesAt, restarts } }: TaskRecord) {
  return (
    <dl class="facts">
      <dt>Phase</dt>
      <dd>
        <Badge of={phase} /> {wakesAt && "until"} <Time at={wakesAt} format="full" />
      </dd>
      <dt>Caller</dt>
      <dd>{describeOwner(owner)}</dd>
      <dt>Conversation</dt>
      <dd>
        <code>{task.contextId}</code>
      </dd>
      <dt>Last status</dt>
      <dd>
        <Time at={task.status.timestamp} format="full" />
      </dd>
      <dt>Restarts</dt>
      <dd>{restarts}</dd>
    </dl>
  );
}

function Cause({ cause }: { cause: string }) {
  const withoutStack = cause.replace(/\n +at .*/g, "");
  return (
    <section class="notice bad stack cause" aria-label="Cause">
      <h3>Cause</h3>
      <p class="plain">{withoutStack}</p>
      {withoutStack !== cause && (
        <Disclosure summary="With its stack">
          <Code>{cause}</Code>
        </Disclosure>
      )}
    </section>
  );
}

function Details({ operator, record, whose }: { operator: Operator; record: TaskRecord; whose: OwnerFilter }) {
  const { task, internals } = record;
  return (
    <>
      <Facts {...record} />
      {internals.cause && <Cause cause={internals.cause} />}
      <h3>Timeline</h3>
      <Steps internals={internals} />
      <Disclosure summary="What the caller sees">
        <WholeTask task={task} />
      </Disclosure>
      <TaskActions operator={operator} record={record} whose={whose} />
    </>
  );
}

export function TaskPanel({ operator, id }: { operator: Operator; id: string }) {
  const heading = useRef<HTMLHeadingElement>(null);
  /** Kept when the task has gone, so that an erasure can say that it is done. */
  const whose = useRef<OwnerFilter>(undefined);
  const { answer: record, failure } = useAnswer(
    // With no view, only the filter can say whose the task is.
    (signal) => operator.get(id, { signal }).catch(() => operator.get(id, { ...(whose.current ?? whoseOf(query.value)), signal })),
    [revision.value],
  );
  if (record) whose.current = { ...record.owner, anonymous: record.owner.caller === undefined };
  useEffect(() => heading.current?.focus(), []);

  function close() {
    go({ task: "" });
    requestAnimationFrame(() => document.querySelector<HTMLElement>(`[data-task="${CSS.escape(id)}"]`)?.focus());
  }

  const isGone = whose.current && failure?.code === "TASK_NOT_FOUND";
  return (
    <section class="task-panel stack" aria-label="Task">
      <div class="row">
        <h2 ref={heading} class="grow" tabIndex={-1}>
          <code>{id}</code>
        </h2>
        <button class="quiet" onClick={close}>
          Close
        </button>
      </div>
      {isGone ? <p class="muted">This task has been deleted.</p> : failure && <Problem title="Could not read the task" failure={failure} />}
      {!record && !failure && <p class="muted">Loading…</p>}
      {record && whose.current && <Details operator={operator} record={record} whose={whose.current} />}
      {whose.current && <CallerActions operator={operator} whose={whose.current} />}
    </section>
  );
}
