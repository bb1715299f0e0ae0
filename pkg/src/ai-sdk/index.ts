import type { ChatTransport, UIMessage, UIMessageChunk } from "ai";
import type { Update } from "../boundary/updates.js";
import { wasmReady } from "../boundary/wasm.js";
import { lazyAgent, type AgentSource } from "../client/agent-source.js";
import type { Agent } from "../client/agent.js";
import { toMessage } from "../content/message.js";
import { Delivery, type Progress } from "../conversation/delivery.js";
import { findTask, isActive, isPaused } from "../conversation/task-state.js";
import type { A2AError } from "../error.js";
import type { Task } from "../model.js";
import { toChunks, type A2AMetadata } from "./chunks.js";
import { toParts } from "./parts.js";
import { UnansweredMessages, type Unanswered } from "./unanswered.js";

export type { A2AMetadata };

export interface A2AChatTransportOptions {
  agent: AgentSource;
  /** Whether `stop()` also cancels the task. By default it only stops listening. */
  cancelOnStop?: boolean | undefined;
  /** Whether what the agent says as it works is shown until its answer comes. Some stream their tokens that way. */
  live?: boolean | undefined;
  /** A chat's stored messages, so that `resumeStream()` finds its task after a reload. */
  loadMessages?: ((chatId: string) => UIMessage[] | Promise<UIMessage[]>) | undefined;
  /** Whether an answer that is under way waits for an unreachable agent. It does, unless this is `false`. */
  keepTrying?: boolean | undefined;
  /** Hears why the agent cannot be reached, and `undefined` when the trying is over. */
  onReconnecting?: ((cause: A2AError | undefined, chatId: string) => void) | undefined;
}

interface Answer {
  /** Its id in the chat. */
  id: string;
  taskId?: string | undefined;
  /** The task before this answer, if it continues one. */
  after?: Task | undefined;
}

type Request<Method extends "sendMessages" | "reconnectToStream"> = Parameters<
  ChatTransport<UIMessage>[Method]
>[0];

/** Lets `useChat` talk to an A2A agent. The context and task travel in each answer's metadata. */
export class A2AChatTransport implements ChatTransport<UIMessage> {
  readonly resumeStreamIsReplay = true;
  #agent: () => Promise<Agent>;
  #options: A2AChatTransportOptions;
  #unfinished = new Map<string, Answer>();
  #unanswered: UnansweredMessages;

  constructor(options: A2AChatTransportOptions) {
    this.#agent = lazyAgent(options.agent);
    this.#options = options;
    this.#unanswered = new UnansweredMessages(options.loadMessages !== undefined);
  }

  async sendMessages(request: Request<"sendMessages">): Promise<ReadableStream<UIMessageChunk>> {
    const { chatId, messages, abortSignal: signal } = request;
    const agent = await this.#agent();
    const asked = messages.findLast(({ role }) => role === "user");
    const earlier = this.#unanswered.get(chatId);
    const isEdited = request.trigger === "submit-message" && request.messageId !== undefined;
    const repeated = earlier && earlier.askedId === asked?.id && !isEdited ? earlier : undefined;
    const { contextId, taskId, state, questionId } = messages.map(addressOf).findLast(Boolean) ?? {};
    const mayWait = state && (isPaused({ status: { state } }) || isActive({ status: { state } }));
    const task = taskId && mayWait ? await findTask(agent, taskId, signal) : undefined;
    const after = isPaused(task) ? task : undefined;
    // The question that the user saw, or else the one that was asked while nobody listened.
    const seen = state && isPaused({ status: { state } }) ? questionId : undefined;
    const address = repeated ?? { contextId, taskId: after?.id, questionId: after && (seen ?? after.status.message?.messageId) };
    const message = await toMessage({ messageId: repeated?.messageId, parts: await toParts(asked) }, address);
    signal?.throwIfAborted();
    const { messageId } = message;
    this.#unanswered.set(chatId, { ...address, askedId: asked?.id, messageId, sentAt: Date.now() });
    this.#unfinished.delete(chatId);
    const progress: Progress = { message, options: { questionId: address.questionId }, send: repeated ? "again" : "new" };
    return this.#stream(chatId, { id: newAnswerId(), after }, progress, signal, this.#options.cancelOnStop);
  }

  async reconnectToStream(
    request: Request<"reconnectToStream">,
  ): Promise<ReadableStream<UIMessageChunk> | null> {
    const { chatId, abortSignal: signal } = request;
    const unfinished = this.#unfinished.get(chatId);
    if (unfinished) return this.#stream(chatId, unfinished, {}, signal);
    const last = (await this.#options.loadMessages?.(chatId))?.at(-1);
    const unanswered = this.#unanswered.get(chatId);
    if (last && unanswered?.askedId === last.id) {
      return this.#stream(chatId, { id: newAnswerId() }, await repeatOf(last, unanswered), signal);
    }
    const { taskId, state } = (last && addressOf(last)) ?? {};
    const isUnfinished = last && taskId && state && isActive({ status: { state } });
    return isUnfinished ? this.#stream(chatId, { id: last.id, taskId }, {}, signal) : null;
  }

  #stream(chatId: string, answer: Answer, progress: Progress, stop: AbortSignal | undefined, cancels = false) {
    const { keepTrying = true, onReconnecting } = this.#options;
    const listening = new AbortController();
    let isReconnecting = false;
    // Only the first event names the task that is to be canceled, so the request stays open for it.
    const obeyStop = () => {
      const needsName = cancels && delivery.awaitsFirstEvent && !isReconnecting;
      if (stop?.aborted && !needsName) listening.abort(stop.reason);
    };
    const delivery: Delivery = new Delivery(this.#agent, { ...progress, taskId: answer.taskId, after: answer.after }, {
      keepTrying,
      signal: listening.signal,
      onReconnecting(cause) {
        isReconnecting = cause !== undefined;
        onReconnecting?.(cause, chatId);
        obeyStop();
      },
    });
    stop?.addEventListener("abort", () => (cancels && this.#unanswered.delete(chatId), obeyStop()));
    obeyStop();
    const updates = this.#remember(chatId, answer, delivery.updates(), stop, cancels);
    return toStream(toChunks(updates, answer.id, answer.after, this.#options.live));
  }

  async *#remember(
    chatId: string,
    answer: Answer,
    updates: AsyncIterable<Update>,
    stop: AbortSignal | undefined,
    cancels: boolean,
  ): AsyncGenerator<Update> {
    let { taskId } = answer;
    let isFirst = true;
    try {
      for await (const update of updates) {
        taskId ??= update.task?.id;
        stop?.throwIfAborted();
        if (isFirst) this.#unanswered.delete(chatId);
        if (isFirst && taskId) this.#unfinished.set(chatId, { ...answer, taskId });
        isFirst = false;
        yield update;
      }
      this.#unfinished.delete(chatId);
    } finally {
      if (taskId && stop?.aborted && cancels) await (await this.#agent()).cancelTask(taskId);
    }
  }
}

function newAnswerId(): string {
  return `a2a-${crypto.getRandomValues(new BigUint64Array(1))}`;
}

async function repeatOf(asked: UIMessage, sent: Unanswered): Promise<Progress> {
  // Attachments are encoded in WebAssembly, which a fresh page has yet to load.
  await wasmReady();
  const message = await toMessage({ messageId: sent.messageId, parts: await toParts(asked) }, sent);
  return { message, options: { questionId: sent.questionId }, sentAt: sent.sentAt };
}

function addressOf({ metadata }: UIMessage): A2AMetadata["a2a"] | undefined {
  return (metadata as Partial<A2AMetadata> | undefined)?.a2a;
}

/** `ReadableStream.from` is missing in Chromium and Safari. */
function toStream<T>(source: AsyncGenerator<T, void>): ReadableStream<T> {
  return new ReadableStream({
    async pull(controller) {
      const next = await source.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    async cancel() {
      await source.return();
    },
  });
}
