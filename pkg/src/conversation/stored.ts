// A conversation, read back from the tasks that an agent has stored.
import { marksOf } from "../content/rich.js";
import type { Message, Task } from "../model.js";
import { CONVERSATIONS } from "../routes/conversations.js";

/** @internal One of the caller's messages, and the task as its turn left it. */
export interface StoredTurn {
  message: Message;
  task: Task;
}

/** @internal A task does not say which turn wrote an artifact. Where no artifact does either, all count as the last turn's. */
export function splitTask(task: Task): StoredTurn[] {
  const { history = [], artifacts = [] } = task;
  const asked = history.filter(({ role }) => role === "ROLE_USER");
  if (asked.length === 0) return [{ message: { messageId: task.id, role: "ROLE_USER", parts: [] }, task }];
  const named = artifacts.map((artifact) => asked.findIndex(({ messageId }) => messageId === marksOf(artifact).turn));
  let writer = named.some((index) => index >= 0) ? 0 : asked.length;
  const writers = named.map((index) => (writer = index < 0 ? writer : index));
  return asked.map((message, index) => {
    const next = asked[index + 1];
    if (!next) return { message, task };
    const before = history.slice(0, history.indexOf(next));
    const question = before.at(-1) === message ? undefined : before.at(-1);
    const status = { state: "TASK_STATE_INPUT_REQUIRED", message: question } as const;
    const written = artifacts.filter((_, at) => (writers[at] as number) <= index);
    return { message, task: { id: task.id, contextId: task.contextId, status, history: before, artifacts: written } };
  });
}

/**
 * @internal The ids of the messages, given oldest first, that an edit has superseded. A mark that names none of
 * them supersedes nothing, unless `mayBeEarlier` says that the list lacks its beginning.
 */
export function superseded(messages: readonly Message[], mayBeEarlier = false): Set<string> {
  const ids = messages.map(({ messageId }) => messageId);
  const gone = new Set<string>();
  for (const [index, { metadata }] of messages.entries()) {
    const { replaces, follows } = Object(metadata?.[CONVERSATIONS]);
    const named = replaces ?? follows;
    const place = ids.indexOf(named);
    if (named === undefined || (place < 0 && named !== null && !mayBeEarlier)) continue;
    const first = replaces ? Math.max(place, 0) : place + 1;
    for (const id of ids.slice(first, index)) gone.add(id);
  }
  return gone;
}
