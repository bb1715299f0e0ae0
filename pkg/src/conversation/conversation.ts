import type { Update } from "../boundary/updates.js";
import { lazyAgent, untilAborted, type AgentSource } from "../client/agent-source.js";
import type { Agent, CallOptions, SendOptions } from "../client/agent.js";
import { toMessage, type Content } from "../content/message.js";
import { A2AError, invalid } from "../error.js";
import type { Message, Task } from "../model.js";
import { CONVERSATIONS } from "../routes/conversations.js";
import type { UploadProgress } from "../routes/files.js";
import { watchConversation } from "../routes/watch.js";
import { Delivery, isLost, outcomeUnknown, type Progress } from "./delivery.js";
import { keepTrying } from "./keep-trying.js";
import { lacksOwnParts, refilled, refillTask } from "./omitted.js";
import { Pages } from "./pages.js";
import { Runs, type Run } from "./runs.js";
import { fromSaved, toPacked, toSaved } from "./saved.js";
import type { PackedConversation, PackOptions, SavedConversation } from "./saved.js";
import { findTask, isActive, isOver, isPaused, pausedAnew } from "./task-state.js";
import { TurnBuilder, type Turn } from "./turn.js";
import { brokenOff, caughtUp, idOf, taskBefore, type Contents } from "./turns.js";

/** Where a conversation starts from, and how long it keeps trying. */
export interface ConversationOptions {
  /** Joins a context that exists. By default the agent starts one. */
  contextId?: string | undefined;
  /** What `save` or `pack` gave. Call `resume` to go on following its last task. */
  saved?: SavedConversation | PackedConversation | null | undefined;
  /** Whether a turn that is under way waits for an unreachable agent for as long as it takes. */
  keepTrying?: boolean | undefined;
}

/** A conversation at one moment. */
export interface ConversationState {
  contextId: string | undefined;
  turns: readonly Turn[];
  /** Whether a turn is being sent or followed. */
  busy: boolean;
  /** Why the agent cannot be reached, while the last turn is being tried again. */
  reconnecting?: A2AError | undefined;
  /** Whether the agent has turns from before those that were loaded. */
  hasEarlier?: boolean | undefined;
  /** What the agent called the conversation when it was last loaded. */
  title?: string | undefined;
  /** How far the next message's files have gone. It becomes a turn when they are up. */
  upload?: UploadProgress | undefined;
}

/** For `Conversation.load`. */
export type LoadOptions = CallOptions & Pick<ConversationOptions, "keepTrying">;

/** The options of a send, without those that the conversation decides. */
export type TurnOptions = Omit<SendOptions, "taskId" | "contextId" | "returnImmediately">;

/** `update` is what caused the change, if an event did. */
export type ConversationListener = (state: ConversationState, update?: Update) => void;

/** How long `cancel` waits for the agent to name the task, before it frees the conversation. */
const CANCEL_WAIT_MS = 2000;

/** Messages in one context. While a task waits for an answer, the next message goes to it. */
export class Conversation {
  #agent: () => Promise<Agent>;
  #keepTrying: boolean;
  #state: ConversationState;
  #listeners = new Set<ConversationListener>();
  #pages = new Pages();
  #runs = new Runs((busy) => this.#change({ busy, ...(this.#state.reconnecting && { reconnecting: undefined }) }));

  constructor(agent: AgentSource, { contextId, saved, keepTrying = false }: ConversationOptions = {}) {
    this.#agent = lazyAgent(agent);
    this.#keepTrying = keepTrying;
    this.#state = { ...(saved ? fromSaved(saved) : { contextId, turns: [] }), busy: false };
  }

  /** A conversation that the agent has stored, with its latest turns. It follows a task that still runs. */
  static async load(agent: AgentSource, contextId: string, { keepTrying, ...options }: LoadOptions = {}): Promise<Conversation> {
    const conversation = new Conversation(agent, { contextId, keepTrying });
    await conversation.refresh(options);
    return conversation;
  }

  /** @internal Vue puts no proxy around an object with a tag, and private fields cannot be read through one. */
  get [Symbol.toStringTag](): string {
    return "Conversation";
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

  /** Uses another connection to the same agent from the next request on, such as after a new sign-in. */
  setAgent(agent: AgentSource): void {
    this.#agent = lazyAgent(agent);
    for (const run of this.#runs.all) run.delivery?.reconnection.startOver();
  }

  /** Sends a message and follows it until the task finishes or pauses. */
  async send(content: Content, options: TurnOptions = {}): Promise<Turn> {
    // A stream can stay open on a task that waits for authorisation.
    const followed = this.#turn(this.#runs.current?.turnId);
    if (this.#runs.current && !(followed && pausedAnew(followed.task, this.#before(followed)))) throw busy();
    return this.#runs.asCurrent(options, async (run) => {
      const waiting = await this.#waitingTask(run.signal);
      const message = await this.#compose(run, content, { ...options, taskId: waiting?.id });
      const named = { ...options, questionId: options.questionId ?? waiting?.status.message?.messageId };
      return this.#begin(run, this.#state.turns, message, named);
    });
  }

  /** Sends a message in the place of a turn. That turn and all after it are dropped, and their tasks canceled. */
  async edit(turn: Turn, content: Content, options: TurnOptions = {}): Promise<Turn> {
    const place = () => this.#state.turns.findIndex((other) => idOf(other) === idOf(turn));
    if (this.#runs.current) throw busy();
    if (place() < 0) throw invalid("turn", "is not in this conversation");
    return this.#runs.asCurrent(options, async (run) => {
      const agent = await untilAborted(this.#agent(), run.signal);
      const message = await this.#compose(run, content, options);
      const dropped = this.#state.turns.slice(place());
      const mark = markFor(dropped, this.#state.turns[place() - 1]);
      if (mark) message.metadata = { ...message.metadata, [CONVERSATIONS]: mark };
      const tasks = new Map(dropped.map(({ task }) => [task?.id, task]));
      for (const task of tasks.values()) {
        // It may have ended meanwhile, and the edit stands in any case.
        if (task && (isActive(task) || isPaused(task))) await agent.cancelTask(task.id, { signal: run.signal }).catch(() => {});
      }
      return this.#begin(run, this.#state.turns.slice(0, place()), message, options);
    });
  }

  /** Asks for another answer to a turn, by default the last. If it answered a question, its task begins again. */
  async regenerate(turn = this.#state.turns.at(-1), options: TurnOptions = {}): Promise<Turn> {
    const taskId = turn?.task?.id ?? turn?.message.taskId;
    const first = this.#state.turns.find(({ task }) => taskId && task?.id === taskId) ?? turn;
    if (!first) throw invalid("turn", "is not in this conversation");
    if (lacksOwnParts(first)) throw tooLarge();
    const { parts, metadata, extensions, referenceTaskIds } = first.message;
    return this.edit(first, { parts, metadata, extensions, referenceTaskIds }, options);
  }

  /** Takes in the latest turns that the agent has, such as another device's, and follows a task that runs. It waits until this one is not busy. */
  async refresh(options: CallOptions = {}): Promise<void> {
    if (!this.#state.contextId) return;
    const isFirst = this.#state.turns.length === 0 && this.#state.hasEarlier === undefined && !this.#runs.current;
    // A message sent before the first page has come could miss a question that waits.
    await this.#runs[isFirst ? "asCurrent" : "inBackground"](options, async ({ signal }) => {
      for (;;) {
        if (!isFirst) await this.#until(() => !this.#runs.current, signal);
        const { turns } = this.#state;
        const takeIn = await this.#read("latest", { ...options, signal });
        if (isFirst || (!this.#runs.current && turns === this.#state.turns)) return takeIn();
      }
    });
    // Nobody waits for this: a failure shows in the turn.
    this.resume().catch(() => {});
  }

  /** Takes in other tabs' and devices' turns as they come, until the signal aborts. With an agent that is not an a2a-edge one, it ends at once. */
  async watch({ signal }: { signal: AbortSignal }): Promise<void> {
    await this.#until(() => this.#state.contextId, signal);
    const catchUp = () => this.refresh({ signal }).catch((error: Error) => (error.name === "AbortError" ? undefined : Promise.reject(error)));
    try {
      await watchConversation(() => this.#agent(), this.#state.contextId as string, signal, catchUp);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  /** Loads the page of turns before the first, if `hasEarlier`. */
  async loadEarlier(options: CallOptions = {}): Promise<void> {
    if (this.#state.hasEarlier) await this.#runs.inBackground(options, async ({ signal }) => (await this.#read("earlier", { ...options, signal }))());
  }

  /**
   * Goes on following the last turn, after a reload, a `stop` or an error, or tries at once if it is
   * reconnecting. It also brings earlier turns up to date, and fetches what was omitted.
   */
  async resume(options: CallOptions = {}): Promise<Turn | undefined> {
    this.#runs.tryNow();
    if (!this.#runs.current) {
      this.#followEarlier();
      await Promise.all([this.#resumeLast(options), this.#fetchOmitted(options)]);
    }
    return this.#state.turns.at(-1);
  }

  /** Sends the last turn's message again, under the same id, unless it is known to have arrived. Then it resumes. */
  async sendAgain(options: TurnOptions = {}): Promise<Turn | undefined> {
    const last = this.#state.turns.at(-1);
    if (!last || last.task || last.reply || this.#runs.current) return this.resume(options);
    if (lacksOwnParts(last)) throw tooLarge();
    this.#runs.following(last)?.stop.abort();
    const same = { ...last.unanswered?.options, ...options };
    const turn = { ...last, error: undefined, unanswered: unanswered(same) };
    return this.#runs.asCurrent(options, (run) => this.#follow(run, this.#put(turn), { send: "again", options: same }));
  }

  /** Asks the agent to stop the last task, if it is running or waiting, or else as soon as it has a name. */
  async cancel(options: CallOptions = {}): Promise<void> {
    if (this.#state.upload && this.#runs.current) return this.#runs.end(this.#runs.current);
    await this.#untilNamed();
    const abandoned = this.#abandonUnanswered();
    const turn = this.#state.turns.findLast(({ task }) => task && (!abandoned || task.id === abandoned.message.taskId));
    if (!turn?.task || !(isActive(turn.task) || isPaused(turn.task))) return;
    const task = await (await this.#agent()).cancelTask(turn.task.id, options);
    const latest = this.#turn(idOf(turn));
    if (this.#runs.following(turn)) this.#runs.tryNow();
    else if (latest) this.#put({ ...latest, task, error: undefined });
  }

  /** Stops listening. The task goes on, and `resume` finds it again. */
  stop(): void {
    for (const run of this.#runs.all) if (!run.canceled) this.#runs.end(run);
  }

  /** The whole conversation, in a form that is easy to read. To store it, prefer `pack`. */
  save(): SavedConversation {
    return toSaved(this.#state);
  }

  /** The conversation in little more space than its text takes. */
  pack(options: PackOptions = {}): PackedConversation {
    return toPacked(this.#state, options);
  }

  /** @internal Takes in the turns of another tab. */
  adopt({ contextId, turns }: Contents): void {
    this.#change({ contextId, turns });
  }

  async #compose(run: Run, content: Content, options: SendOptions): Promise<Message> {
    const onUpload = (upload: UploadProgress) => (this.#change({ upload }), options.onUpload?.(upload));
    const agent = await untilAborted(this.#agent(), run.signal);
    try {
      return await toMessage(agent, content, { ...options, contextId: this.#state.contextId, signal: run.signal, onUpload });
    } finally {
      if (this.#state.upload) this.#change({ upload: undefined });
    }
  }

  #begin(run: Run, earlier: readonly Turn[], message: Message, options: TurnOptions): Promise<Turn> {
    run.signal.throwIfAborted();
    const turn = { message, text: "", unanswered: unanswered(options) };
    run.turnId = idOf(turn);
    this.#change({ turns: [...earlier, turn] });
    if (this.#keepTrying) this.#followEarlier();
    return this.#follow(run, turn, { send: "new", options });
  }

  /** Gives a function that takes the page in. */
  async #read(which: "latest" | "earlier", options: CallOptions & { signal: AbortSignal }): Promise<() => void> {
    const agent = await untilAborted(this.#agent(), options.signal);
    const merge = await this.#pages[which](agent, this.#state.contextId as string, options);
    return () => this.#change(merge(this.#state.turns));
  }

  async #resumeLast(options: CallOptions): Promise<void> {
    const turn = this.#state.turns.at(-1);
    if (!turn || turn.reply || this.#runs.following(turn)) return;
    if (turn.task) {
      if (!isOver(turn.task, this.#before(turn))) await this.#runs.asCurrent(options, (run) => this.#follow(run, turn, { options }));
      return;
    }
    if (turn.error && !isLost(turn.error)) return;
    const sentAt = lacksOwnParts(turn) ? undefined : turn.unanswered?.sentAt;
    if (!sentAt && !turn.message.taskId) return void this.#put({ ...turn, error: turn.error ?? outcomeUnknown() });
    const progress = { sentAt, options: { ...turn.unanswered?.options, ...options } };
    await this.#runs.asCurrent(options, (run) => this.#follow(run, turn, progress)).catch((thrown: unknown) => {
      // A message that is still unanswered says why in its turn.
      const latest = this.#turn(idOf(turn));
      if (latest?.task || latest?.error !== thrown) throw thrown;
    });
  }

  #followEarlier(): void {
    for (const turn of brokenOff(this.#state.turns)) {
      // Nobody waits for these: a failure shows in the turn.
      if (!this.#runs.following(turn)) this.#runs.inBackground({}, (run) => this.#follow(run, turn, {})).catch(() => {});
    }
  }

  async #fetchOmitted(options: CallOptions): Promise<void> {
    const lacking = this.#state.turns.filter((turn) => turn.omitted && !this.#runs.following(turn));
    const ids = new Set(lacking.flatMap(({ task }) => task?.id ?? []));
    if (ids.size === 0) return;
    const fetchAll = async ({ signal }: { signal: AbortSignal }) => {
      for (const id of ids) {
        const stored = await findTask(await untilAborted(this.#agent(), signal), id, signal);
        const turns = refillTask(this.#state.turns, stored, (turn) => !this.#runs.following(turn));
        ids.delete(id);
        this.#change({ turns });
      }
    };
    // After a failure the turns go on saying what they lack.
    const work = ({ signal }: Run) => (this.#keepTrying ? keepTrying(fetchAll, { signal }) : fetchAll({ signal }));
    await this.#runs.inBackground(options, work).catch(() => {});
  }

  async #follow(run: Run, turn: Turn, progress: Progress): Promise<Turn> {
    const after = this.#before(turn);
    run.turnId = idOf(turn);
    run.delivery = new Delivery(
      () => this.#agent(),
      { ...progress, message: turn.message, taskId: turn.task?.id, after },
      { keepTrying: this.#keepTrying, signal: run.signal, onReconnecting: (cause) => this.#reconnecting(run, cause) },
    );
    let builder: TurnBuilder | undefined;
    try {
      for await (const update of run.delivery.updates()) {
        // A failure to cancel shows in the task, which is followed on.
        if (!builder && run.canceled && update.task) this.#cancelTask(update.task).catch(() => {});
        builder ??= new TurnBuilder({ ...refilled(turn, update.task, after), unanswered: undefined }, after);
        turn = this.#put(builder.read(update), update);
      }
      return builder ? this.#put(builder.end()) : turn;
    } catch (error) {
      if (!(error instanceof A2AError) || run.stop.signal.aborted) throw error;
      this.#put({ ...turn, error });
      // The question is no longer open: show what became of it.
      if (!turn.task && after && error.code === "UNSUPPORTED_OPERATION") await this.#catchUp(after.id, run.signal).catch(() => {});
      throw error;
    }
  }

  #reconnecting(run: Run, reconnecting: A2AError | undefined): void {
    if (run === this.#runs.current) this.#change({ reconnecting });
    // A canceled message must not be repeated.
    else if (reconnecting && run.canceled && run.delivery?.awaitsFirstEvent) this.#runs.end(run);
  }

  async #cancelTask({ id }: Task): Promise<void> {
    await (await this.#agent()).cancelTask(id);
  }

  /** If the last turn broke off, only the agent knows whether its task still waits. */
  async #waitingTask(signal: AbortSignal): Promise<Task | undefined> {
    await untilAborted(this.#agent(), signal);
    const last = this.#state.turns.at(-1);
    const id = last?.task?.id ?? last?.message.taskId;
    if (!id || last?.reply) return undefined;
    const isCurrent = last?.task && !last.error && !isActive(last.task);
    const task = isCurrent ? last.task : await this.#catchUp(id, signal);
    return isPaused(task) ? task : undefined;
  }

  async #catchUp(id: string, signal: AbortSignal): Promise<Task | undefined> {
    const task = await findTask(await this.#agent(), id, signal);
    const turn = task && caughtUp(this.#state.turns, task);
    if (turn) this.#put(turn);
    return task;
  }

  /** Waits, though not for long, until the current run follows a task that can be canceled, or is over. */
  #untilNamed(): Promise<void> {
    const isSettled = () => {
      const turn = this.#turn(this.#runs.current?.turnId);
      return !this.#runs.current || this.#state.reconnecting || (turn?.task && !isOver(turn.task, this.#before(turn)));
    };
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), CANCEL_WAIT_MS);
    return this.#until(isSettled, late.signal).then(() => clearTimeout(timer));
  }

  /** Ends early, without an error, at an abort. */
  #until(holds: () => unknown, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      if (holds() || signal.aborted) return resolve();
      const finish = () => (unsubscribe(), signal.removeEventListener("abort", finish), resolve());
      const unsubscribe = this.subscribe(() => holds() && finish());
      signal.addEventListener("abort", finish);
    });
  }

  /** A message that has not left never will. For one that is out, the request stays open to learn its task. */
  #abandonUnanswered(): Turn | undefined {
    const run = this.#runs.current;
    if (run && !run.turnId) return void this.#runs.end(run);
    const turn = this.#state.turns.at(-1);
    if (!turn || turn.task || turn.reply || (!run && turn.error && !isLost(turn.error))) return undefined;
    this.#put({ ...turn, error: new A2AError("CANCELED", "Canceled before the agent answered. The message may have arrived") });
    if (run) {
      run.canceled = run.delivery?.awaitsFirstEvent && !this.#state.reconnecting;
      if (run.canceled) this.#runs.toBackground(run);
      else this.#runs.end(run);
    }
    return turn;
  }

  #turn(id: string | undefined): Turn | undefined {
    return this.#state.turns.findLast((turn) => idOf(turn) === id);
  }

  #before(turn: Turn): Task | undefined {
    return taskBefore(this.#state.turns, turn);
  }

  /** Takes the place of the turn with the same message. */
  #put(turn: Turn, update?: Update): Turn {
    const { turns, contextId } = this.#state;
    const index = turns.findLastIndex((other) => idOf(other) === idOf(turn));
    const named = index === turns.length - 1 ? (turn.task ?? turn.reply)?.contextId : undefined;
    if (index >= 0) this.#change({ contextId: named ?? contextId, turns: turns.with(index, turn) }, update);
    return turn;
  }

  #change(changes: Partial<ConversationState>, update?: Update): void {
    this.#state = { ...this.#state, ...changes };
    for (const listener of this.#listeners) listener(this.#state, update);
  }
}

function busy(): A2AError {
  return new A2AError("CONVERSATION_BUSY", "Not sent: the last turn was still running. Wait, cancel or stop it");
}

/** What tells the agent that `dropped` are superseded. */
function markFor(dropped: Turn[], kept: Turn | undefined): unknown {
  // A task that is cut in its middle stays stored, so every later edit there must say again where the cut is.
  if (kept && isPaused(kept.task)) return { follows: idOf(kept) };
  for (const { message, task, reply } of dropped) {
    // An edit that never arrived has yet to take effect.
    const mark = (task ?? reply) ? { replaces: message.messageId } : message.metadata?.[CONVERSATIONS];
    if (mark) return mark;
  }
  return undefined;
}

function tooLarge(): A2AError {
  return invalid("message", "was too large to keep whole, so it cannot be sent again");
}

/** What it takes to repeat a send after a reload. A webhook has secrets, so such a send is not repeated unasked. */
function unanswered(options: TurnOptions): Turn["unanswered"] {
  const { acceptedOutputModes, historyLength, metadata, questionId, taskPushNotificationConfig } = options;
  const kept = { acceptedOutputModes, historyLength, metadata, questionId };
  return { sentAt: taskPushNotificationConfig ? undefined : Date.now(), options: kept };
}
