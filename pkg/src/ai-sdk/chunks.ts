import type { UIMessageChunk } from "ai";
import type { Part, Task, TaskState } from "../model.js";
import { OutputTracker, TextTracker, type TextPiece } from "../content/pieces.js";
import { closingOf, textOf } from "../content/text.js";
import { isActive, isPaused, sameStatus } from "../conversation/task-state.js";
import type { Update } from "../boundary/updates.js";
import { fromPart } from "./parts.js";

/** The metadata of each assistant message. */
export interface A2AMetadata {
  a2a: {
    contextId?: string | undefined;
    taskId?: string | undefined;
    state?: TaskState | undefined;
    /** The message id of the question that the task waits on. */
    questionId?: string | undefined;
  };
}

/** @internal One answer, as the AI SDK's message stream. */
export async function* toChunks(
  updates: AsyncIterable<Update>,
  messageId: string,
  after: Task | undefined,
  live?: boolean,
): AsyncGenerator<UIMessageChunk, void> {
  const tracker = new TextTracker({ after, live });
  const reasoning = new OutputTracker(after, "reasoning");
  const open = new OpenParts();
  let last: Update | undefined;
  for await (const update of updates) {
    if (!last) {
      yield { type: "start", messageId, messageMetadata: metadataOf(update) };
      yield { type: "start-step" };
    } else if (isNews(update.task, last.task)) {
      yield { type: "message-metadata", messageMetadata: metadataOf(update) };
    }
    last = update;
    yield* open.write("reasoning", reasoning.read(update));
    yield* open.write("text", tracker.read(update));
  }
  const status = last?.task?.status;
  const failed = status?.state === "TASK_STATE_FAILED" || status?.state === "TASK_STATE_REJECTED";
  yield* open.write("reasoning", reasoning.end());
  if (!failed) yield* open.write("text", tracker.end());
  yield* open.end();
  if (last) yield* newParts(last, after).flatMap(fromPart);
  // The agent ended with a message and left its task running, which a reload must not resume.
  if (last && isActive(last.task)) {
    const a2a = { ...metadataOf(last).a2a, state: "TASK_STATE_COMPLETED" };
    yield { type: "message-metadata", messageMetadata: { a2a } };
  }
  yield failed
    ? { type: "error", errorText: (status.message && textOf(status.message)) || `The task ended in ${status.state}` }
    : { type: "finish", finishReason: "stop" };
}

/** An agent may ask its next question without working in between. */
function isNews(task: Task | undefined, before: Task | undefined): boolean {
  return task?.status.state !== before?.status.state || (isPaused(task) && !sameStatus(task, before));
}

function metadataOf({ event, task }: Update): A2AMetadata {
  const contextId = (task ?? event.message)?.contextId;
  const questionId = isPaused(task) ? task?.status.message?.messageId : undefined;
  return { a2a: { contextId, taskId: task?.id, state: task?.status.state, ...(questionId && { questionId }) } };
}

type Kind = "text" | "reasoning";

/** The parts of text and of reasoning that have been started. */
class OpenParts {
  #parts = new Map<string, { kind: Kind; id: string; text: string }>();

  *write(kind: Kind, pieces: TextPiece[]): Generator<UIMessageChunk> {
    for (const { id, text, replace } of pieces) {
      const key = `${kind} ${id}`;
      const before = this.#parts.get(key)?.text;
      if (text) this.#parts.set(key, { kind, id, text: replace ? text : (before ?? "") + text });
      else this.#parts.delete(key);
      // The SDK cannot take back one text, only the whole step.
      if (replace) yield { type: "reset-step" };
      for (const part of replace ? this.#parts.values() : [{ kind, id, text }]) {
        if (replace || before === undefined) yield { type: `${part.kind}-start`, id: part.id };
        yield { type: `${part.kind}-delta`, id: part.id, delta: part.text };
      }
    }
  }

  *end(): Generator<UIMessageChunk> {
    for (const { kind, id } of this.#parts.values()) yield { type: `${kind}-end`, id };
  }
}

function newParts({ event, task }: Update, after: Task | undefined): Part[] {
  const earlier = after?.artifacts?.flatMap(({ parts }) => parts) ?? [];
  const shown = new Set(earlier.map((part) => JSON.stringify(part)));
  const produced = task?.artifacts?.flatMap(({ parts }) => parts) ?? [];
  const isNew = (part: Part) => part.text === undefined && !shown.has(JSON.stringify(part));
  return [...produced.filter(isNew), ...((task ? closingOf(task) : event.message)?.parts ?? [])];
}
