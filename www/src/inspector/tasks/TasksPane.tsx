import { useComputed } from "@preact/signals";
import type { Agent, ListTasksResponse, TaskState } from "a2a-edge";
import { useEffect, useState } from "preact/hooks";
import { Problem } from "../../controls/Problem";
import { needsSignIn } from "../../sign-in/check";
import { STATES } from "../../task/states";
import { goToSignIn, shownPane } from "../state/view";
import type { Workspace } from "../state/workspace";
import { useAnswer } from "../../controls/use-answer";
import { TaskRow } from "./TaskRow";

const PAGE_SIZE = 20;
/** An agent gives the last messages. This many usually reach back to the first, which names the task. */
const HISTORY_LENGTH = 20;
const THIS_CONVERSATION = "this";
const ALL = "";

interface Props {
  workspace: Workspace;
  agent: Agent;
  contextId: string | undefined;
  status: TaskState | undefined;
}

/** A total that the agent left out reads as 0. */
const countOf = ({ tasks, totalSize }: ListTasksResponse) => (totalSize < tasks.length ? `${tasks.length} on this page` : `${totalSize} in all`);

function Pages({ workspace, agent, contextId, status }: Props) {
  const { chat } = workspace;
  const [pageTokens, setPageTokens] = useState<string[]>([]);
  const [refreshes, setRefreshes] = useState(0);
  const progress = useComputed(() => {
    const task = chat.view.value.turns.at(-1)?.task;
    return `${task?.id} ${task?.status.state}`;
  });
  const query = { contextId, status, pageSize: PAGE_SIZE, pageToken: pageTokens.at(-1), historyLength: HISTORY_LENGTH };
  const { answer: page, failure } = useAnswer(
    (signal) => agent.listTasks({ ...query, signal }),
    [agent, pageTokens, refreshes, progress.value],
    { isPaused: shownPane.value !== "Tasks" },
  );
  useEffect(() => workspace.noticeFailure(failure), [failure]);
  return (
    <div>
      <div class="row">
        <span class="muted grow">{page ? countOf(page) : !failure && "Loading…"}</span>
        {pageTokens.length > 0 && (
          <button class="quiet" onClick={() => setPageTokens(pageTokens.slice(0, -1))}>
            Newer
          </button>
        )}
        {page?.nextPageToken && (
          <button class="quiet" onClick={() => setPageTokens([...pageTokens, page.nextPageToken])}>
            Older
          </button>
        )}
        <button class="quiet" onClick={() => setRefreshes(refreshes + 1)}>
          Refresh
        </button>
      </div>
      {failure && (
        <Problem title="Could not list tasks" failure={failure}>
          {needsSignIn(failure) && <button onClick={goToSignIn}>Go to sign-in</button>}
        </Problem>
      )}
      {page?.tasks.map((task) => <TaskRow key={task.id} agent={agent} chat={chat} listed={task} />)}
      {page?.tasks.length === 0 && (
        <p class="empty muted">
          No tasks match. {!contextId && !workspace.credential.value && "Unless you sign in, an agent may list tasks only by conversation."}
        </p>
      )}
    </div>
  );
}

export function TasksPane({ workspace }: { workspace: Workspace }) {
  const { chat } = workspace;
  const { agent } = workspace.connection.value;
  const [scope, setScope] = useState(THIS_CONVERSATION);
  const [status, setStatus] = useState<TaskState>();
  const current = useComputed(() => chat.view.value.contextId).value;
  const contextId = scope === THIS_CONVERSATION ? current : scope || undefined;
  const others = chat.list.value.filter((each) => each.contextId && (each.id !== chat.shownId.value || each.contextId === scope));
  if (!agent) return <p class="empty muted">No agent is connected.</p>;
  return (
    <div class="stack">
      <div class="row">
        <label class="grow">
          Conversation
          <select value={contextId ? scope : ALL} onChange={(event) => setScope(event.currentTarget.value)}>
            {current && <option value={THIS_CONVERSATION}>This one</option>}
            <option value={ALL}>All</option>
            {others.toReversed().map(({ id, contextId, title }) => (
              <option key={id} value={contextId}>
                {id + 1}. {title}
              </option>
            ))}
          </select>
        </label>
        <label class="grow">
          State
          <select value={status ?? ""} onChange={(event) => setStatus((event.currentTarget.value as TaskState) || undefined)}>
            <option value="">Any</option>
            {Object.entries(STATES).map(([state, { label }]) => (
              <option value={state}>{label}</option>
            ))}
          </select>
        </label>
      </div>
      <Pages key={`${contextId} ${status}`} workspace={workspace} agent={agent} contextId={contextId} status={status} />
      <p class="muted">
        These are your own tasks. To see every caller's, <a href={`operator.html?${new URLSearchParams({ agent: workspace.key })}`}>sign in as an operator</a>.
      </p>
    </div>
  );
}
