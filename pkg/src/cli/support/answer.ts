// Shows an agent's answer: its text and data on standard output, and the rest as remarks.
import { closingOf, joinChunks, type Part, type Task, type Update } from "../../index.js";
import { TextTracker } from "../../content/pieces.js";
import { isActive, isPaused } from "../../conversation/task-state.js";
import type { Values } from "./command.js";
import { exitCodeAfter } from "./exit.js";
import { save } from "./files.js";
import { print, printJson, tell } from "./output.js";
import { Sections } from "./sections.js";

export const ANSWER = {
  save: { value: "DIRECTORY", about: "Write the answer's files there" },
  live: { about: "Also print what the agent says as it works. Some stream their tokens that way" },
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
  const tracker = new TextTracker({ after, live: values.live });
  const sections = new Sections();
  try {
    for await (const update of updates) {
      const { event, task, interim } = update;
      if (values.json) printJson(event);
      else if (!last && task && isActive(task)) tell(`Task ${task.id} is running.`);
      last = update;
      if (values.json) continue;
      // A remark, so that the person sees the link though a script takes the output.
      const isRemark = interim?.type === "instructions" && !process.stdout.isTTY;
      if (isRemark) tell(interim.text);
      for (const piece of tracker.read(isRemark ? { event, task } : update)) sections.add(piece);
      if (event.artifactUpdate?.lastChunk) sections.close(event.artifactUpdate.artifact.artifactId);
    }
    for (const piece of tracker.end()) sections.add(piece);
  } finally {
    sections.end();
  }
  if (last) await showRest(newParts(last, after), values);
  if (last?.task && !values.json) tell(summary(last.task));
  return exitCodeAfter(last?.task);
}

function newParts({ event, task }: Update, after: Task | undefined): Part[] {
  const earlier = new Set(after?.artifacts?.map((artifact) => JSON.stringify(artifact)));
  const artifacts = task?.artifacts?.filter((artifact) => !earlier.has(JSON.stringify(artifact))) ?? [];
  return [...artifacts, (task ? closingOf(task) : event.message) ?? []].flat().flatMap(joinChunks);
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
