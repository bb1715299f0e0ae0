import { lazyAgent, type AgentSource } from "../client/agent-source.js";
import type { Agent, CallOptions, SendOptions } from "../client/agent.js";
import { toMessage, type Content } from "../content/message.js";
import { A2AError } from "../error.js";
import type { Task } from "../model.js";
import { fromSaved, toSaved, type SavedConversation } from "./saved.js";
import { asksForInput, isActive, isPaused, untilAsked, waitingTask } from "./task-state.js";
import { TurnBuilder, type Turn } from "./turn.js";
import type { Update } from "../boundary/updates.js";

export interface ConversationOptions {
  /** Joins a context that exists. By default the agent starts one. */
  contextId?: string | undefined;
  /** What `save` gave. Call `resume` to go on following its last task. */
  saved?: SavedConversation | null | undefined;
}

export interface ConversationState {
  contextId: string | undefined;
  turns: readonly Turn[];
  /** Whether a turn is being sent or followed. */
  busy: boolean;
}

export type TurnOptions = Omit<SendOptions, "taskId" | "contextId" | "returnImmediately">;

/** `update` is what caused the change, if an event did. */
export type ConversationListener = (state: ConversationState, update?: Update) => void;

/** Messages in one context. While a task waits for an answer, the next message goes to it. */
export class Conversation {
  #agent: () => Promise<Agent>;
  #state: ConversationState;
  #listeners = new Set<ConversationListener>();
  #running: AbortController | undefined;

  constructor(agent: AgentSource, { contextId, saved }: ConversationOptions = {}) {
    this.#agent = lazyAgent(agent);
    this.#state = { ...(saved ? fromSaved(saved) : { contextId, turns: [] }), busy: false };
  }

  /** A new object after each change. */
  get state(): ConversationState {
    return this.#state;
  }

  /** Calls `listener` after each change. Gives a function that stops it. */
  subscribe(listener: ConversationListener): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Sends a message and follows it until the task finishes or pauses. */
  async send(content: Content, options: TurnOptions = {}): Promise<Turn> {
    // A stream can stay open on a task that waits for authorisation.
    if (this.#running && !isPaused(this.#state.turns.at(-1)?.task)) {
      throw new A2AError("CONVERSATION_BUSY", "The last turn is running: wait, cancel or stop it");
    }
    return this.#run(options, async (agent, signal) => {
      const waiting = await this.#waitingTask(agent, signal);
      const { contextId } = this.#state;
      const message = await toMessage(content, { ...options, contextId, taskId: waiting?.id });
      signal.throwIfAborted();
      const turn = { message, text: "" };
      this.#change({ turns: [...this.#state.turns, turn] });
      return this.#follow(turn, waiting, agent.stream(message, { ...options, signal }));
    });
  }

  /** Goes on following the last turn, after a reload, a `stop` or an error. Does nothing if it is over. */
  async resume(options: CallOptions = {}): Promise<Turn | undefined> {
    const turn = this.#state.turns.at(-1);
    if (!turn || turn.reply || this.#running) return turn;
    const { task, message } = turn;
    if (!task) {
      const problem = "The agent had not answered, so the message may or may not have arrived";
      const error = turn.error ?? new A2AError("OUTCOME_UNKNOWN", problem);
      return this.#replaceLast({ ...turn, error });
    }
    if (asksForInput(task) || !(isActive(task) || isPaused(task))) return turn;
    const after = message.taskId ? this.#lastTask(-1) : undefined;
    return this.#run(options, (agent, signal) =>
      this.#follow(turn, after, untilAsked(agent.subscribe(task.id, { ...options, signal }))),
    );
  }

  /** Asks the agent to stop the last task, if it is running or waiting. */
  async cancel(options: CallOptions = {}): Promise<void> {
    while (this.#running && !this.#followsTask()) await this.#nextChange();
    const task = this.#lastTask();
    if (!task || !(isActive(task) || isPaused(task))) return;
    const canceled = await (await this.#agent()).cancelTask(task.id, options);
    const turn = this.#state.turns.at(-1);
    if (turn && !this.#running && this.#lastTask() === task) {
      this.#replaceLast({ ...turn, task: canceled });
    }
  }

  /** Stops listening. The task goes on, and `resume` finds it again. */
  stop(): void {
    const running = this.#running;
    if (!running) return;
    this.#running = undefined;
    running.abort();
    this.#change({ busy: false });
  }

  save(): SavedConversation {
    return toSaved(this.#state);
  }

  async #run(
    options: CallOptions,
    work: (agent: Agent, signal: AbortSignal) => Promise<Turn>,
  ): Promise<Turn> {
    this.#running?.abort();
    const running = (this.#running = new AbortController());
    const signal = AbortSignal.any([running.signal, options.signal ?? []].flat());
    this.#change({ busy: true });
    try {
      return await work(await this.#agent(), signal);
    } finally {
      if (this.#running === running) this.stop();
    }
  }

  async #follow(turn: Turn, after: Task | undefined, updates: AsyncIterable<Update>) {
    const running = this.#running;
    const builder = new TurnBuilder(turn, after);
    try {
      for await (const update of updates) turn = this.#replaceLast(builder.read(update), update);
      return this.#replaceLast(builder.end());
    } catch (error) {
      if (error instanceof A2AError && this.#running === running) {
        this.#replaceLast({ ...turn, error });
      }
      throw error;
    }
  }

  /** If the last turn broke off, only the agent knows whether its task still waits. */
  async #waitingTask(agent: Agent, signal: AbortSignal): Promise<Task | undefined> {
    const last = this.#state.turns.at(-1);
    const id = last?.task?.id ?? last?.message.taskId;
    if (!id || last?.reply) return undefined;
    const task = last?.task;
    if (!task || last.error || isActive(task)) return waitingTask(agent, id, signal);
    return isPaused(task) ? task : undefined;
  }

  #followsTask(): boolean {
    const task = this.#state.turns.at(-1)?.task;
    return isActive(task) || (isPaused(task) && !asksForInput(task));
  }

  #lastTask(end?: number): Task | undefined {
    return this.#state.turns.slice(0, end).findLast((turn) => turn.task)?.task;
  }

  #nextChange(): Promise<void> {
    return new Promise((resolve) => {
      const unsubscribe = this.subscribe(() => resolve(unsubscribe()));
    });
  }

  #replaceLast(turn: Turn, update?: Update): Turn {
    const contextId = (turn.task ?? turn.reply)?.contextId ?? this.#state.contextId;
    this.#change({ contextId, turns: this.#state.turns.with(-1, turn) }, update);
    return turn;
  }

  #change(changes: Partial<ConversationState>, update?: Update): void {
    this.#state = { ...this.#state, ...changes };
    for (const listener of this.#listeners) listener(this.#state, update);
  }
}
