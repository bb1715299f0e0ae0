import type { StepReport, TaskRecord } from "../../operator/index.js";
import { describeOwner, nameOf } from "../../operator/wording.js";

/** A caller's name or a step's must not be able to pass for another line or column. */
export const oneLine = (text: string) => text.replace(/[\t\r\n]/g, " ");

const indented = (text: string, depth: number) => text.replace(/^/gm, "  ".repeat(depth));
const section = (title: string, lines: string[]) => (lines.length > 0 ? ["", title, ...lines] : []);

/** A task as its operator reads it. */
export function describeRecord({ task, owner, internals }: TaskRecord): string {
  const { phase, wakesAt, cause, restarts, steps, events } = internals;
  return [
    `Task ${task.id}: ${phase}${wakesAt ? ` until ${wakesAt}` : ""}`,
    `Caller: ${oneLine(describeOwner(owner))}`,
    `Conversation: ${oneLine(task.contextId ?? "")}`,
    `Last status: ${task.status.timestamp}`,
    ...(restarts > 0 ? [`Restarts: ${restarts}`] : []),
    ...section("Cause", cause ? [indented(cause, 1)] : []),
    ...section("Steps", steps.flatMap(describeStep)),
    ...section("Events", events.map(({ name, at, taken }) => `  ${at}  ${oneLine(name)}${taken ? "" : " (not taken)"}`)),
  ].join("\n");
}

function describeStep(step: StepReport): string[] {
  const { path, kind, turn, status, attempts } = step;
  const tries = attempts.flatMap(({ startedAt, endedAt, until, error, retryAt }) => [
    `    ${startedAt}${endedAt ? ` to ${endedAt}` : until ? `, until ${until}` : ""}${retryAt ? `, next try at ${retryAt}` : ""}`,
    ...(error ? [indented(error, 3)] : []),
  ]);
  return [`  ${oneLine([...path.slice(0, -1), nameOf(step)].join(" > "))} (${kind}, turn ${turn}): ${status}`, ...tries];
}
