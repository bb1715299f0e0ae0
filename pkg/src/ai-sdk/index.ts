import type { ChatTransport, UIMessage, UIMessageChunk } from "ai";
import { lazyAgent, type AgentSource } from "../client/agent-source.js";
import type { Agent } from "../client/agent.js";
import type { Task } from "../model.js";
import { isActive, isPaused, untilAsked, waitingTask } from "../conversation/task-state.js";
import type { Update } from "../boundary/updates.js";
import { toChunks, type A2AMetadata } from "./chunks.js";
import { toParts } from "./parts.js";

export type { A2AMetadata };

export interface A2AChatTransportOptions {
  agent: AgentSource;
  /** Whether `stop()` also cancels the task. By default it only stops listening. */
  cancelOnStop?: boolean | undefined;
  /** A chat's stored messages, so that `resumeStream()` finds its task after a reload. */
  loadMessages?: ((chatId: string) => UIMessage[] | Promise<UIMessage[]>) | undefined;
}

interface Answer {
  messageId: string;
  taskId: string;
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

  constructor(options: A2AChatTransportOptions) {
    this.#agent = lazyAgent(options.agent);
    this.#options = options;
  }

  async sendMessages(request: Request<"sendMessages">): Promise<ReadableStream<UIMessageChunk>> {
    const { chatId, messages, abortSignal: signal } = request;
    const agent = await this.#agent();
    const { contextId, taskId, state } = messages.map(addressOf).findLast(Boolean) ?? {};
    const mayWait = state && (isPaused({ status: { state } }) || isActive({ status: { state } }));
    const after = taskId && mayWait ? await waitingTask(agent, taskId, signal) : undefined;
    const parts = await toParts(messages.findLast(({ role }) => role === "user"));
    const updates = agent.stream(parts, { contextId, taskId: after?.id, signal });
    this.#unfinished.delete(chatId);
    const messageId = `a2a-${crypto.getRandomValues(new BigUint64Array(1))}`;
    const followed = this.#remember(chatId, { messageId, after }, updates, signal);
    return toStream(toChunks(followed, messageId, after));
  }

  async reconnectToStream(
    request: Request<"reconnectToStream">,
  ): Promise<ReadableStream<UIMessageChunk> | null> {
    const { chatId, abortSignal: signal } = request;
    const answer = this.#unfinished.get(chatId) ?? (await this.#storedAnswer(chatId));
    if (!answer) return null;
    const updates = untilAsked((await this.#agent()).subscribe(answer.taskId, { signal }));
    return toStream(toChunks(this.#remember(chatId, answer, updates), answer.messageId, answer.after));
  }

  async *#remember(
    chatId: string,
    answer: Omit<Answer, "taskId">,
    updates: AsyncIterable<Update>,
    stop?: AbortSignal,
  ): AsyncGenerator<Update> {
    let taskId: string | undefined;
    try {
      for await (const update of updates) {
        if (!taskId && (taskId = update.task?.id)) this.#unfinished.set(chatId, { ...answer, taskId });
        yield update;
      }
      this.#unfinished.delete(chatId);
    } finally {
      if (taskId && stop?.aborted && this.#options.cancelOnStop) {
        await (await this.#agent()).cancelTask(taskId);
      }
    }
  }

  async #storedAnswer(chatId: string): Promise<Answer | undefined> {
    const last = (await this.#options.loadMessages?.(chatId))?.at(-1);
    const { taskId, state } = (last && addressOf(last)) ?? {};
    const isUnfinished = last && taskId && state && isActive({ status: { state } });
    return isUnfinished ? { messageId: last.id, taskId } : undefined;
  }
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
