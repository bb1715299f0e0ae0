import type { UIMessageChunk } from "ai";
import type { Part, Task, TaskState } from "../model.js";
import { TextTracker, type TextPiece } from "../content/text.js";
import type { Update } from "../boundary/updates.js";
import { fromPart } from "./parts.js";

/** The metadata of each assistant message. */
export interface A2AMetadata {
  a2a: {
    contextId?: string | undefined;
    taskId?: string | undefined;
    state?: TaskState | undefined;
  };
}

/** @internal One answer, as the AI SDK's message stream. */
export async function* toChunks(
  updates: AsyncIterable<Update>,
  messageId: string,
  after: Task | undefined,
): AsyncGenerator<UIMessageChunk, void> {
  const tracker = new TextTracker(after);
  const texts = new Map<string, string>();
  let last: Update | undefined;
  for await (const update of updates) {
    if (!last) {
      yield { type: "start", messageId, messageMetadata: metadataOf(update) };
      yield { type: "start-step" };
    } else if (update.task?.status.state !== last.task?.status.state) {
      yield { type: "message-metadata", messageMetadata: metadataOf(update) };
    }
    last = update;
    for (const piece of tracker.read(update)) yield* textChunks(texts, piece);
  }
  const closing = tracker.end();
  const state = last?.task?.status.state;
  const failed = state === "TASK_STATE_FAILED" || state === "TASK_STATE_REJECTED";
  if (!failed) for (const piece of closing) yield* textChunks(texts, piece);
  for (const id of texts.keys()) yield { type: "text-end", id };
  if (last) yield* newParts(last, after).flatMap(fromPart);
  yield failed
    ? { type: "error", errorText: closing[0]?.text ?? `The task ended in ${state}` }
    : { type: "finish", finishReason: "stop" };
}

function metadataOf({ event, task }: Update): A2AMetadata {
  const contextId = (task ?? event.message)?.contextId;
  return { a2a: { contextId, taskId: task?.id, state: task?.status.state } };
}

function* textChunks(texts: Map<string, string>, piece: TextPiece): Generator<UIMessageChunk> {
  const { id, text, replace } = piece;
  const before = texts.get(id);
  texts.set(id, replace ? text : (before ?? "") + text);
  // The SDK cannot take back one text, only the whole step.
  if (replace) yield { type: "reset-step" };
  for (const [part, delta] of replace ? texts : [[id, text] as const]) {
    if (replace || before === undefined) yield { type: "text-start", id: part };
    yield { type: "text-delta", id: part, delta };
  }
}

function newParts({ event, task }: Update, after: Task | undefined): Part[] {
  const earlier = after?.artifacts?.flatMap(({ parts }) => parts) ?? [];
  const shown = new Set(earlier.map((part) => JSON.stringify(part)));
  const produced = task?.artifacts?.flatMap(({ parts }) => parts) ?? [];
  const isNew = (part: Part) => part.text === undefined && !shown.has(JSON.stringify(part));
  return [...produced.filter(isNew), ...((task ? task.status.message : event.message)?.parts ?? [])];
}
