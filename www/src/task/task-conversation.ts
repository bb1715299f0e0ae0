import { textOf, type Message, type SavedConversation, type Task } from "a2a-edge";

/** A conversation with a turn for each of the user's messages in a task's history. */
export function conversationAround(task: Task): SavedConversation {
  const { id, contextId, history = [] } = task;
  const starts = [...history.keys()].filter((index) => history[index]?.role === "ROLE_USER");
  const earlier = starts.slice(1).map((next, index) => {
    const said = history.slice(0, next);
    const question = said.at(-1)?.role === "ROLE_AGENT" ? said.at(-1) : undefined;
    // A task keeps no record of its earlier states, or of when each artifact came.
    const status = { state: question ? "TASK_STATE_INPUT_REQUIRED" : "TASK_STATE_WORKING", message: question } as const;
    return { message: history[starts[index] as number] as Message, task: { id, contextId, status, history: said }, text: "" };
  });
  const message = history[starts.at(-1) ?? -1] ?? { messageId: id, role: "ROLE_USER", parts: [] };
  return { version: 1, contextId, turns: [...earlier, { message, task, text: textOf(task) }] };
}
