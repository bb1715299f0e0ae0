import type { Update } from "../boundary/updates.js";
import { untilAborted } from "../client/agent-source.js";
import type { Agent, SendOptions } from "../client/agent.js";
import { A2AError } from "../error.js";
import type { Message, Task } from "../model.js";
import { isPassing, Reconnection, type Attempt, type KeepTryingOptions } from "./keep-trying.js";
import { asksForInput, findTask, hasArrived, isOver } from "./task-state.js";

const DUPLICATE_DETECTION = "urn:a2a-edge:duplicate-detection:v1";
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** An anonymous caller's message is known again for ten minutes, and one attempt may take most of a minute. */
const REPEATABLE_MS = 9 * 60_000;
/** A new message that is told to wait longer than this fails, so that its sender can decide. */
const PATIENCE_MS = 60_000;

/** @internal How far a message has come. */
export interface Progress {
  /** Absent where only the task is known. */
  message?: Message | undefined;
  options?: SendOptions | undefined;
  /** The task as it was before the message, if the message continues one. */
  after?: Task | undefined;
  /** The task, once the agent has named it. */
  taskId?: string | undefined;
  /** When the message left. Without it, the message is not repeated unasked. */
  sentAt?: number | undefined;
  /** `new`: it has never left. `again`: it may have, and the user asks for it to go anyway. */
  send?: "new" | "again" | undefined;
}

/** @internal */
export interface DeliveryOptions extends KeepTryingOptions {
  keepTrying: boolean;
}

/** @internal Whether the failure of a send says nothing against sending it again. */
export function isLost(error: unknown): boolean {
  return isPassing(error) && error.code !== "RESOURCE_EXHAUSTED" && error.code !== "TIMEOUT";
}

/** @internal */
export function outcomeUnknown(): A2AError {
  return new A2AError("OUTCOME_UNKNOWN", "The agent had not answered, so the message may or may not have arrived");
}

/** @internal Takes one message from wherever it is to the end of its answer, and never runs it twice. */
export class Delivery {
  readonly reconnection: Reconnection;
  #connect: () => Promise<Agent>;
  #progress: Progress;
  #agent: Agent | undefined;
  #stage: "finding" | "sending" | "lost" = "finding";
  #keepTrying: boolean;

  constructor(connect: () => Promise<Agent>, progress: Progress, options: DeliveryOptions) {
    this.#connect = connect;
    this.#progress = { ...progress };
    this.#keepTrying = options.keepTrying;
    this.reconnection = new Reconnection(options, (cause) => options.keepTrying && this.#mayRepeat(cause));
  }

  /** Whether the message is out, and the agent has yet to say anything. */
  get awaitsFirstEvent(): boolean {
    return this.#stage === "sending" && !this.#progress.taskId;
  }

  updates(): AsyncGenerator<Update, void> {
    return this.reconnection.follow((attempt) => this.#attempt(attempt));
  }

  async *#attempt(attempt: Attempt): AsyncGenerator<Update, void> {
    const progress = this.#progress;
    const { message, after } = progress;
    this.#stage = "finding";
    const agent = (this.#agent = await untilAborted(this.#connect(), attempt.signal));
    if (!progress.taskId && message?.taskId && progress.send !== "new") {
      const task = await findTask(agent, message.taskId, attempt.signal);
      if (task && hasArrived(message, task, after)) progress.taskId = task.id;
    }
    if (progress.taskId) {
      for await (const update of agent.subscribe(progress.taskId, this.#callOptions(attempt))) {
        yield update;
        // A subscription would go on watching a task that asked its question while nobody listened.
        if (update.task && asksForInput(update.task) && isOver(update.task, after)) return;
      }
    } else if (message && (progress.send || this.#isRepeatable())) {
      if (progress.send) Object.assign(progress, { send: undefined, sentAt: Date.now() });
      this.#stage = "sending";
      for await (const update of agent.stream(message, this.#callOptions(attempt))) {
        progress.taskId ??= update.task?.id;
        yield update;
      }
    } else {
      this.#stage = "lost";
      throw outcomeUnknown();
    }
  }

  #callOptions(attempt: Attempt): SendOptions {
    const own = this.#progress.options;
    const takeOver = new AbortController();
    return {
      ...(this.#keepTrying && { retries: Infinity }),
      ...own,
      signal: AbortSignal.any([attempt.signal, takeOver.signal]),
      onNotice: (notice) => {
        own?.onNotice?.(notice);
        // The client would repeat a send for ever, even after the agent has forgotten its id.
        if (notice.type !== "retrying" || !this.#keepTrying || !this.awaitsFirstEvent) attempt.onNotice(notice);
        else queueMicrotask(() => takeOver.abort(this.#isRepeatable() ? notice.error : outcomeUnknown()));
      },
    };
  }

  #mayRepeat(cause: A2AError): boolean {
    if (this.#progress.taskId || this.#stage === "finding") return true;
    const mayPass = cause.retryAfterMs === undefined ? isLost(cause) : cause.retryAfterMs <= PATIENCE_MS;
    const mayBeFound = Boolean(this.#progress.message?.taskId) && cause.code === "OUTCOME_UNKNOWN";
    return this.#stage === "sending" && mayPass && (mayBeFound || this.#isRepeatable());
  }

  #isRepeatable(): boolean {
    const { message, sentAt = -Infinity } = this.#progress;
    const detects = this.#agent?.card.capabilities?.extensions?.some(({ uri }) => uri === DUPLICATE_DETECTION);
    return Boolean(detects) && UUID.test(message?.messageId ?? "") && Math.abs(Date.now() - sentAt) < REPEATABLE_MS;
  }
}
