import type { UIMessageChunk } from "ai";
import type { Update } from "../boundary/updates.js";
import { answerParts, partsOf, progressOf, toolsIn, type TurnPart } from "../content/parts.js";
import { isRequested, type ToolPart } from "../content/rich.js";
import { isActive, isPaused, sameStatus } from "../conversation/task-state.js";
import type { Message, Task, TaskState } from "../model.js";
import { ShownParts, toolChunks } from "./shown.js";

/** The metadata of each assistant message. */
export interface A2AMetadata {
  a2a: {
    contextId?: string | undefined;
    taskId?: string | undefined;
    state?: TaskState | undefined;
    /** The message id of the question that the task waits on. */
    questionId?: string | undefined;
    /** The id of the last message that the agent was sent for this answer. */
    messageId?: string | undefined;
    /** What the agent last said of its work. It is empty once the task no longer runs. */
    progress?: string | undefined;
  };
}

/** @internal One assistant message of the chat. */
export interface Answer {
  /** Its id in the chat. */
  id: string;
  messageId?: string | undefined;
  taskId?: string | undefined;
  /** The task before this answer, if it continues one. */
  after?: Task | undefined;
  /** Whether the chat's message already shows `after`, as when its tool calls have been answered. */
  isContinued?: boolean | undefined;
  /** The chat's own metadata, to change in place: after a stop, the chat takes no more chunks. */
  shared?: A2AMetadata["a2a"] | undefined;
}

/** @internal One answer, as the AI SDK's message stream. */
export async function* toChunks(updates: AsyncIterable<Update>, answer: Answer, live?: boolean): AsyncGenerator<UIMessageChunk, void> {
  const writer = new AnswerWriter(answer, live);
  for await (const update of updates) yield* writer.read(update);
  yield* writer.end();
}

class AnswerWriter {
  #shown = new ShownParts();
  /** The calls that the task waited on before this answer, as they were last shown. */
  #answered: ToolPart[];
  #last: Update | undefined;
  #draft = "";
  #progress = "";

  constructor(
    private readonly answer: Answer,
    private readonly live: boolean | undefined,
  ) {
    this.#answered = [...toolsIn(answer.after).values()].filter(isRequested);
  }

  *read(update: Update): Generator<UIMessageChunk> {
    const { task, interim, event } = update;
    const { id: messageId, shared, isContinued } = this.answer;
    const before = this.#last;
    this.#last = update;
    if (!before) {
      const metadata = this.#metadata(this.#address());
      yield { type: "start", messageId, messageMetadata: shared && !isContinued ? { a2a: shared } : metadata };
      yield { type: "start-step" };
    } else if (isNews(task, before.task)) {
      yield { type: "message-metadata", messageMetadata: this.#metadata(this.#address()) };
    }
    if (interim?.type === "draft") this.#draft = (interim.replace ? "" : this.#draft) + interim.text;
    if (task) yield* this.#tell(interim?.type === "draft" ? this.#draft : event.artifactUpdate ? this.#progress : progressOf(task));
    const parts = yield* this.#parts(false);
    // A file cannot grow once it is shown, and more of it may come.
    const isArriving = event.artifactUpdate?.artifact.parts.at(-1)?.raw !== undefined && !event.artifactUpdate.lastChunk;
    if (isArriving && parts.at(-1)?.type === "file" && parts.length > this.#shown.length) parts.pop();
    const isDrafted = this.live && this.#draft && isActive(task) && !parts.some(({ type }) => type === "text");
    yield* this.#shown.write(isDrafted ? [...parts, { type: "text", text: this.#draft }] : parts);
  }

  *end(): Generator<UIMessageChunk> {
    const parts = yield* this.#parts(true);
    yield* this.#shown.write(parts);
    yield* this.#shown.end();
    yield* this.#tell("");
    // The agent ended with a message and left its task running, which a reload must not resume.
    if (isActive(this.#last?.task)) yield { type: "message-metadata", messageMetadata: this.#metadata({ state: "TASK_STATE_COMPLETED" }) };
    const last = parts.at(-1);
    yield last?.type === "error" ? { type: "error", errorText: last.text } : { type: "finish", finishReason: "stop" };
  }

  /** Gives the answer's parts, once the results of earlier calls have gone to the parts that show them. */
  *#parts(isLeft: boolean): Generator<UIMessageChunk, TurnPart[]> {
    const { task, event } = this.#last ?? {};
    if (!task) return event?.message ? partsOf(event.message) : [];
    const tools = toolsIn(task);
    const parts = answerParts(task, this.answer.after, isLeft, tools);
    const results: ToolPart[] = [];
    for (const [index, old] of this.#answered.entries()) {
      const tool = tools.get(old.toolCallId);
      if (!tool || isRequested(tool) || tool.state === "input-available") continue;
      if (this.answer.isContinued) yield* toolChunks(tool, old);
      else results.push(tool);
      this.#answered[index] = tool;
    }
    return [...results, ...parts];
  }

  *#tell(progress: string): Generator<UIMessageChunk> {
    if (progress === this.#progress) return;
    this.#progress = progress;
    yield { type: "message-metadata", messageMetadata: this.#metadata({ progress }) };
    if (progress) yield { type: "data-progress", data: progress, transient: true };
  }

  #address(): A2AMetadata["a2a"] {
    const { event, task } = this.#last as Update;
    return addressAt(task, event.message, this.answer.messageId);
  }

  /** The SDK merges what it is given into a copy, which would no longer be the shared object. */
  #metadata(a2a: A2AMetadata["a2a"]): Partial<A2AMetadata> {
    const { shared } = this.answer;
    return shared ? (Object.assign(shared, a2a), {}) : { a2a };
  }
}

/** @internal */
export function addressAt(task: Task | undefined, reply: Message | undefined, messageId: string | undefined): A2AMetadata["a2a"] {
  const contextId = (task ?? reply)?.contextId;
  const questionId = isPaused(task) ? task?.status.message?.messageId : undefined;
  return { contextId, taskId: task?.id, state: task?.status.state, ...(questionId && { questionId }), ...(messageId && { messageId }) };
}

/** An agent may ask its next question without working in between. */
function isNews(task: Task | undefined, before: Task | undefined): boolean {
  return task?.status.state !== before?.status.state || (isPaused(task) && !sameStatus(task, before));
}
