// Reads text out of plain values, with no WebAssembly. Where an answer is not in its usual place,
// the rule in crates/client/src/answer.rs has said so in the task's `closing`.
import type { Artifact, Message, Part, SendMessageResponse, Task } from "../model.js";

type Source = Message | Artifact | Task | SendMessageResponse;

/** The answer's text in a message, an artifact, a task (artifacts, then closing message) or a reply. */
export function textOf(source: Source): string {
  return gather(source, false);
}

/** The text that the agent marked as its model's reasoning, which `textOf` leaves out. */
export function reasoningOf(source: Source): string {
  return gather(source, true);
}

/** The message to show after a task's artifacts. */
export function closingOf(task: Task): Message | undefined {
  return task.closing === undefined ? task.status.message : (task.closing ?? undefined);
}

/** Whether a part is marked as reasoning, as ADK and Pydantic AI mark it. */
export function isReasoning({ metadata }: Part): boolean {
  return metadata?.adk_thought === true || metadata?.type === "thinking";
}

function gather(source: Source, reasoning: boolean): string {
  if ("parts" in source) {
    const texts = source.parts.flatMap((part) => (isReasoning(part) === reasoning ? (part.text ?? []) : []));
    return texts.join("artifactId" in source ? "" : "\n");
  }
  if (!("status" in source)) return gather(source.task ?? source.message, reasoning);
  const sections = [...(source.artifacts ?? []), closingOf(source) ?? []].flat();
  return sections.map((section) => gather(section, reasoning)).filter(Boolean).join("\n\n");
}
