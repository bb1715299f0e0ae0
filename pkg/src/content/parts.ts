// An answer as a list of things to show, in order.
import { isActive, isPaused, pausedAnew } from "../conversation/task-state.js";
import type { Turn } from "../conversation/turn.js";
import { taskBefore } from "../conversation/turns.js";
import type { Message, Metadata, Part, Task } from "../model.js";
import { joinChunks, joinedParts } from "./chunks.js";
import { callIn, foldTools, functionIn, isRequest, marksOf, toolsOf, type ToolPart } from "./rich.js";
import { closingOf, isReasoning, textOf } from "./text.js";

const FORMS = "urn:a2a-edge:forms:v1";

/** One thing to show. Later versions may add types. */
export type TurnPart =
  | { type: "text" | "reasoning"; text: string }
  | ToolPart
  | { type: "source"; url?: string | undefined; title?: string | undefined }
  | { type: "file"; file: Part }
  | { type: "data"; data: unknown }
  /** The JSON Schema of the data part that the question before it asks for. */
  | { type: "form"; schema: Metadata }
  /** What the agent last said of its work while the task runs, or why the task failed. */
  | { type: "progress" | "error"; text: string };

/**
 * What to show of a turn's answer, or of one message. Give the conversation's `turns` too: a turn then
 * leaves out what its task had before, and a tool call has the result that a later turn brought.
 */
export function partsOf(source: Turn | Message, turns: readonly Turn[] = []): TurnPart[] {
  if ("parts" in source) return toTurnParts(joinChunks(source), foldTools(source.parts));
  const { task, reply, draft } = source;
  if (!task) return reply ? partsOf(reply) : [];
  const latest = (turns.includes(source) && turns.findLast((turn) => turn.task?.id === task.id)?.task) || task;
  const parts = answerParts(task, taskBefore(turns, source), reply !== undefined, toolsIn(latest));
  const progress = reply ? "" : (draft ?? progressOf(task));
  return progress ? [...parts, { type: "progress", text: progress }] : parts;
}

/** @internal */
export function progressOf(task: Task): string {
  return isActive(task) && task.status.message ? textOf(task.status.message) : "";
}

/** @internal */
export function toolsIn(task: Task | undefined): Map<string, ToolPart> {
  return task ? toolsOf(task, (task.artifacts ?? []).flatMap(joinedParts)) : new Map();
}

/** @internal What a task has gained since `after`. `isLeft` says that the agent is done with a task that still works. */
export function answerParts(task: Task, after: Task | undefined, isLeft: boolean, tools: Map<string, ToolPart>): TurnPart[] {
  const before = new Map(after?.artifacts?.map((artifact) => [artifact.artifactId, joinedParts(artifact)]));
  const output = (task.artifacts ?? []).flatMap((artifact) => added(joinedParts(artifact), before.get(artifact.artifactId)));
  // ADK reports its calls in WORKING statuses.
  const reported = (task.history ?? []).flatMap(({ role, parts }) => (role === "ROLE_AGENT" ? parts : []));
  const calls = reported.filter((part) => callIn(part) && !isRequest(part));
  const isOver = isLeft || (isPaused(task) ? pausedAnew(task, after) : !isActive(task));
  // To say again what an earlier turn said is no repeat.
  const closing = isOver ? (closingOf(task) ?? (output.length > 0 ? undefined : task.status.message)) : undefined;
  const own = new Map(tools);
  for (const id of toolsIn(after).keys()) own.delete(id);
  const parts = toTurnParts([...calls, ...output, ...(closing ? joinChunks(closing) : []).filter((part) => !hasFailed(task) || !part.text)], own);
  const { schema } = Object(isOver && task.status.message?.metadata?.[FORMS]);
  if (!hasFailed(task)) return schema ? [...parts, { type: "form", schema }] : parts;
  const { state, message } = task.status;
  return [...parts, { type: "error", text: (message && textOf(message)) || `The task ended in ${state}` }];
}

/** @internal */
export function hasFailed({ status }: Task): boolean {
  return status.state === "TASK_STATE_FAILED" || status.state === "TASK_STATE_REJECTED";
}

/** @internal Each of `tools` is given where it is first named. */
export function toTurnParts(parts: readonly Part[], tools: ReadonlyMap<string, ToolPart>): TurnPart[] {
  const given = new Set<string>();
  return parts.flatMap((part): TurnPart | [] => {
    const { type } = marksOf(part);
    const call = callIn(part);
    if (call) return given.has(call.id) ? [] : (given.add(call.id), tools.get(call.id) ?? []);
    if (part.text === "" || type === "fallback" || functionIn(part, "response")) return [];
    if (part.text) return { type: isReasoning(part) ? "reasoning" : "text", text: part.text };
    if (!("data" in part)) return { type: "file", file: part };
    if (type !== "source") return { type: "data", data: part.data };
    const { url, title } = Object(part.data);
    // A page puts the address in a link, where any other scheme could run as script.
    return { type, url: /^https?:/i.test(url) ? String(url) : undefined, title: title && String(title) };
  });
}

function added(parts: Part[], before: Part[] = []): Part[] {
  return parts.flatMap((part, index) => {
    const old = before[index];
    if (old?.text && part.text?.startsWith(old.text)) return part.text === old.text ? [] : { ...part, text: part.text.slice(old.text.length) };
    return old && sameContent(part, old) ? [] : part;
  });
}

/** @internal */
export function sameContent(one: Part, other: Part): boolean {
  const isSame = (key: "text" | "url" | "raw") => one[key] === other[key];
  return one === other || (isSame("text") && isSame("url") && isSame("raw") && JSON.stringify(one.data) === JSON.stringify(other.data));
}
