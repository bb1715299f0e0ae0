// Shows an agent's answer: its text and data on standard output, and the rest as remarks.
import { textPieces, type Part, type Task, type Update } from "../../index.js";
import { isActive, isPaused } from "../../conversation/task-state.js";
import type { Values } from "./command.js";
import { exitCodeAfter } from "./exit.js";
import { save } from "./files.js";
import { print, printJson, tell, write } from "./output.js";

export const ANSWER = {
  save: { value: "DIRECTORY", about: "Write the answer's files there" },
} as const;

type Updates = AsyncIterable<Update> | Iterable<Update>;

export const stateName = ({ status }: Task) => status.state.replace("TASK_STATE_", "").toLowerCase().replace("_", "-");

/** Gives the exit code. With `after`, what that task already held is left out. */
export async function showAnswer(
  updates: Updates,
  values: Values<typeof ANSWER> & { json?: boolean },
  after?: Task,
): Promise<number> {
  let last: Update | undefined;
  async function* watched() {
    for await (const update of updates) {
      if (values.json) printJson(update.event);
      else if (!last && update.task && isActive(update.task)) tell(`Task ${update.task.id} is running.`);
      yield (last = update);
    }
  }
  let section: string | undefined;
  let endsLine = true;
  const endLine = () => endsLine || write("\n");
  try {
    for await (const { id, text, replace } of textPieces(watched(), { after })) {
      if (values.json) continue;
      if (section !== undefined && (replace || id !== section)) endLine();
      if (replace) tell("The agent replaced its text:");
      write(text);
      [section, endsLine] = [id, text === "" || text.endsWith("\n")];
    }
  } finally {
    endLine();
  }
  if (last) await showRest(newParts(last, after), values);
  if (last?.task && !values.json) tell(summary(last.task));
  return exitCodeAfter(last?.task);
}

function newParts({ event, task }: Update, after: Task | undefined): Part[] {
  const earlier = new Set(after?.artifacts?.map((artifact) => JSON.stringify(artifact)));
  const artifacts = task?.artifacts?.filter((artifact) => !earlier.has(JSON.stringify(artifact))) ?? [];
  return [...artifacts, (task ? task.status.message : event.message) ?? []].flat().flatMap(({ parts }) => parts);
}

async function showRest(parts: Part[], values: { save?: string; json?: boolean }) {
  for (const part of parts) {
    if (part.raw !== undefined && values.save) tell(`Saved ${await save(part, values.save)}`);
    else if (values.json || part.text !== undefined) continue;
    else if (part.url !== undefined) print(part.url);
    else if (part.raw === undefined) print(JSON.stringify(part.data, null, 2));
    else tell(`The answer has the file ${part.filename ?? "(unnamed)"}: --save DIRECTORY keeps it.`);
  }
}

function summary(task: Task): string {
  const context = task.contextId ? `, in context ${task.contextId}` : "";
  const advice = isPaused(task) ? ` To answer, send again with --task ${task.id}` : "";
  return `Task ${task.id}${context}: ${stateName(task)}.${advice}`;
}
