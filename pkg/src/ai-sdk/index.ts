import type { ChatTransport, UIMessage, UIMessageChunk } from "ai";
import { newId } from "../boundary/id.js";
import type { Update } from "../boundary/updates.js";
import { lazyAgent, type AgentSource } from "../client/agent-source.js";
import type { Agent } from "../client/agent.js";
import { toMessage } from "../content/message.js";
import { Delivery, type Progress } from "../conversation/delivery.js";
import { keepTrying } from "../conversation/keep-trying.js";
import { findTask, isActive, isPaused } from "../conversation/task-state.js";
import { A2AError } from "../error.js";
import type { Metadata } from "../model.js";
import { CONVERSATIONS } from "../routes/conversations.js";
import type { UploadOptions, UploadProgress } from "../routes/files.js";
import { toChunks, type A2AMetadata, type Answer } from "./chunks.js";
import { toolAnswers, toParts } from "./parts.js";
import { UnansweredMessages, type Unanswered } from "./unanswered.js";

export type { A2AMetadata };
export { chatMessages } from "./messages.js";

/** Which agent `useChat` talks to, and how it stops and resumes. */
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
  /** Hears how a message's files are going, where the agent takes them as uploads. */
  onUpload?: ((progress: UploadProgress, chatId: string) => void) | undefined;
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
    const last = messages.at(-1);
    const { contextId, taskId, state, questionId, messageId: kept } = messages.map(addressOf).findLast(Boolean) ?? {};
    const isContinued = toolAnswers(last).length > 0;
    const askedId = isContinued ? questionId : messages.findLast(({ role }) => role === "user")?.id;
    const earlier = this.#unanswered.get(chatId);
    const isEdited = request.trigger === "submit-message" && request.messageId !== undefined && last?.role === "user";
    const repeated = earlier && earlier.askedId === askedId && !isEdited ? earlier : undefined;
    const mayWait = state && (isPaused({ status: { state } }) || isActive({ status: { state } }));
    const task = taskId && mayWait ? await findTask(agent, taskId, signal) : undefined;
    // The question that the user saw, or else the one that was asked while nobody listened.
    const seen = state && isPaused({ status: { state } }) ? questionId : undefined;
    const supersedes = isEdited || request.trigger === "regenerate-message";
    const after = isPaused(task) && (!supersedes || seen === task?.status.message?.messageId) ? task : undefined;
    if (isContinued && !after && !repeated) throw new A2AError("UNSUPPORTED_OPERATION", "The task no longer waits for these tool calls");
    const sent: Unanswered = {
      askedId,
      messageId: newId(),
      contextId,
      taskId: after?.id,
      questionId: after && (seen ?? after.status.message?.messageId),
      follows: supersedes && !after ? kept : undefined,
      metadata: objectOf(request.metadata, request.body),
      ...repeated,
      sentAt: Date.now(),
    };
    const { uploads, ...progress } = await compose(agent, messages, sent, { signal, onUpload: (upload) => this.#options.onUpload?.(upload, chatId) });
    signal?.throwIfAborted();
    this.#unanswered.set(chatId, { ...sent, uploads });
    this.#unfinished.delete(chatId);
    const { cancelOnStop } = this.#options;
    const own = isContinued ? last && addressOf(last) : {};
    const shared = cancelOnStop && !Object.isFrozen(own) ? own : undefined;
    const answer = { id: isContinued && last ? last.id : newAnswerId(), messageId: sent.messageId, after, isContinued, shared };
    return this.#stream(chatId, answer, { ...progress, send: repeated ? "again" : "new" }, signal, cancelOnStop);
  }

  async reconnectToStream(
    request: Request<"reconnectToStream">,
  ): Promise<ReadableStream<UIMessageChunk> | null> {
    const { chatId, abortSignal: signal } = request;
    const unfinished = this.#unfinished.get(chatId);
    if (unfinished) {
      // The chat builds the message again from its start.
      const { id, messageId, taskId, after, isContinued } = unfinished;
      return this.#stream(chatId, { id, messageId, taskId, after: isContinued ? undefined : after }, { after }, signal);
    }
    const messages = (await this.#options.loadMessages?.(chatId)) ?? [];
    const last = messages.at(-1);
    const unanswered = this.#unanswered.get(chatId);
    if (last && unanswered?.askedId === last.id) {
      const { messageId, sentAt } = unanswered;
      const reconnecting = { signal, onReconnecting: (cause: A2AError | undefined) => this.#options.onReconnecting?.(cause, chatId) };
      const agent = await (this.#options.keepTrying === false ? this.#agent() : keepTrying(this.#agent, reconnecting));
      return this.#stream(chatId, { id: newAnswerId(), messageId }, { ...(await compose(agent, messages, unanswered, { signal })), sentAt }, signal);
    }
    const { taskId, state, messageId } = (last && addressOf(last)) ?? {};
    const isUnfinished = last && taskId && state && isActive({ status: { state } });
    return isUnfinished ? this.#stream(chatId, { id: last.id, messageId, taskId }, {}, signal) : null;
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
    const delivery: Delivery = new Delivery(this.#agent, { after: answer.after, ...progress, taskId: answer.taskId }, {
      keepTrying,
      signal: listening.signal,
      onReconnecting(cause) {
        isReconnecting = cause !== undefined;
        onReconnecting?.(cause, chatId);
        obeyStop();
      },
    });
    stop?.addEventListener("abort", () => {
      const { shared } = answer;
      if (cancels) this.#unanswered.delete(chatId);
      // The chat draws itself as the stop returns, which is before the agent can answer.
      if (shared?.state && isActive({ status: { state: shared.state } })) Object.assign(shared, { state: "TASK_STATE_CANCELED", progress: "" });
      obeyStop();
    });
    obeyStop();
    const updates = this.#remember(chatId, answer, delivery.updates(), stop, cancels);
    return toStream(toChunks(updates, answer, this.#options.live));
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
      if (taskId && stop?.aborted && cancels) await this.#cancel(taskId, answer);
    }
  }

  /** The task may have ended by itself first, or be out of reach. */
  async #cancel(taskId: string, { shared }: Answer): Promise<void> {
    const agent = await this.#agent();
    const task = await agent.cancelTask(taskId).catch(() => agent.getTask(taskId).catch(() => undefined));
    if (shared?.taskId === taskId) shared.state = task?.status.state ?? "TASK_STATE_WORKING";
  }
}

function newAnswerId(): string {
  return `a2a-${crypto.getRandomValues(new BigUint64Array(1))}`;
}

/** The message for the agent: the page's answers to its tool calls, and what the user wrote. */
async function compose(agent: Agent, messages: UIMessage[], sent: Unanswered, options: UploadOptions): Promise<Progress & Pick<Unanswered, "uploads">> {
  const { messageId, follows, questionId } = sent;
  const isContinued = toolAnswers(messages.at(-1)).length > 0;
  const asked = isContinued ? undefined : messages.findLast(({ role }) => role === "user");
  const answers = sent.taskId ? toolAnswers(messages.at(isContinued ? -1 : -2)) : [];
  const metadata = objectOf(asked?.metadata, follows === undefined ? undefined : { [CONVERSATIONS]: { follows } });
  const parts = [...answers, ...(await toParts(asked))];
  const message = await toMessage(agent, { messageId, metadata, parts: parts.map((part, index) => sent.uploads?.[index] ?? part) }, { ...sent, ...options });
  const uploads = message.parts.map((part, index) => (part.url && parts[index] instanceof Blob ? part : null));
  return { message, options: { questionId, metadata: sent.metadata }, uploads };
}

/** A2A's metadata is an object, and the SDK's may be anything. */
function objectOf(...values: unknown[]): Metadata | undefined {
  const asObject = (value: unknown) => (typeof value === "object" && !Array.isArray(value) ? value : { value });
  const given = values.filter((value) => value !== undefined && value !== null);
  return given.length > 0 ? Object.assign({}, ...given.map(asObject)) : undefined;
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
