import type { Agent, ListTasksRequest, TaskState, Update } from "../../index.js";
import { asksForInput } from "../../conversation/task-state.js";
import { ANSWER, showAnswer, stateName } from "../support/answer.js";
import { UsageError, command, count } from "../support/command.js";
import { CONNECTION, open } from "../support/connection.js";
import { EXIT } from "../support/exit.js";
import { print, printJson, tell } from "../support/output.js";

const LISTED = 50;

export default command({
  usage: "task URL [ID]",
  summary: "Show, follow or cancel a task. With no ID, list tasks",
  operands: [1, 2],
  options: {
    follow: { about: "Stream the task until it ends or asks a question" },
    cancel: { about: "Cancel the task" },
    context: { value: "ID", about: "List only this conversation's tasks" },
    state: { value: "STATE", about: "List only tasks in this state, such as working or input-required" },
    limit: { value: "COUNT", about: `List at most so many: ${LISTED}` },
    ...ANSWER,
    ...CONNECTION,
  },
  async run([url = "", id], values) {
    const foreign = id === undefined ? (["follow", "cancel", "save", "live"] as const) : (["context", "state", "limit"] as const);
    const misplaced = foreign.find((name) => values[name] !== undefined);
    if (misplaced) throw new UsageError(`--${misplaced} ${id === undefined ? "needs" : "does not go with"} a task's ID`);
    if (values.follow && values.cancel) throw new UsageError("Give --follow or --cancel, not both");
    const limit = count("--limit", values.limit ?? LISTED);

    const agent = await open(url, values);
    if (id === undefined) {
      return list(agent, { contextId: values.context, status: values.state as TaskState }, limit, values.json);
    }
    if (values.follow) return showAnswer(untilAsked(agent.subscribe(id)), values);
    const task = await (values.cancel ? agent.cancelTask(id) : agent.getTask(id));
    const code = await showAnswer([{ event: { task }, task }], values);
    return values.cancel ? EXIT.success : code;
  },
});

/** A subscription would go on watching a task that has asked its question. */
async function* untilAsked(updates: AsyncIterable<Update>): AsyncGenerator<Update> {
  for await (const update of updates) {
    yield update;
    if (asksForInput(update.task)) return;
  }
}

async function list(agent: Agent, filter: ListTasksRequest, limit: number, json = false): Promise<number> {
  let listed = 0;
  for await (const task of agent.tasks({ ...filter, pageSize: Math.min(limit, 100), historyLength: 0 })) {
    if (json) printJson(task);
    else print([task.id, stateName(task), task.status.timestamp ?? ""].join("\t"));
    if (++listed === limit) break;
  }
  if (listed === 0 && !json) tell("No tasks. Without credentials, an agent may list tasks only by --context.");
  return EXIT.success;
}
