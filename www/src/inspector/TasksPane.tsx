import { useComputed } from "@preact/signals";
import type { TaskState } from "a2a-edge";
import { useState } from "preact/hooks";
import { Problem } from "../controls/Problem";
import { STATES } from "../task/states";
import type { Chat } from "./chat";
import { TaskRow } from "./TaskRow";
import { useAnswer } from "./use-answer";

const PAGE_SIZE = 20;
const THIS_CONVERSATION = "this";
const ALL = "";

interface Props {
  chat: Chat;
  contextId: string | undefined;
  status: TaskState | undefined;
}

function Pages({ chat, contextId, status }: Props) {
  const [pageTokens, setPageTokens] = useState<string[]>([]);
  const [refreshes, setRefreshes] = useState(0);
  const progress = useComputed(() => {
    const task = chat.state.value.turns.at(-1)?.task;
    return `${task?.id} ${task?.status.state}`;
  });
  const query = { contextId, status, pageSize: PAGE_SIZE, pageToken: pageTokens.at(-1), historyLength: 1 };
  const { answer: page, failure } = useAnswer(
    (signal) => chat.agent.listTasks({ ...query, signal }),
    [pageTokens, refreshes, progress.value],
  );
  return (
    <div>
      <div class="row">
        <span class="muted grow">{page ? `${page.totalSize} in all` : !failure && "Loading…"}</span>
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
      {failure && <Problem title="Could not list tasks" failure={failure} />}
      {page?.tasks.map((task) => <TaskRow key={task.id} chat={chat} listed={task} />)}
      {page?.tasks.length === 0 && (
        <p class="empty muted">
          No tasks match. {!contextId && "Unless you sign in, an agent may list tasks only by conversation."}
        </p>
      )}
    </div>
  );
}

export function TasksPane({ chat }: { chat: Chat }) {
  const [scope, setScope] = useState(THIS_CONVERSATION);
  const [status, setStatus] = useState<TaskState>();
  const current = useComputed(() => chat.state.value.contextId).value;
  const contextId = scope === THIS_CONVERSATION ? current : scope || undefined;
  return (
    <div class="stack">
      <div class="row">
        <label class="grow">
          Conversation
          <select value={contextId ? scope : ALL} onChange={(event) => setScope(event.currentTarget.value)}>
            {current && <option value={THIS_CONVERSATION}>This one</option>}
            <option value={ALL}>All</option>
            {chat.earlier.value.map(({ contextId, title }) => (
              <option value={contextId}>Earlier: {title.slice(0, 40) || contextId}</option>
            ))}
          </select>
        </label>
        <label class="grow">
          State
          <select onChange={(event) => setStatus((event.currentTarget.value as TaskState) || undefined)}>
            <option value="">Any</option>
            {Object.entries(STATES).map(([state, { label }]) => (
              <option value={state}>{label}</option>
            ))}
          </select>
        </label>
      </div>
      <Pages key={`${contextId} ${status}`} chat={chat} contextId={contextId} status={status} />
    </div>
  );
}
