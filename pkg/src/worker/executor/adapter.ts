import type { AgentExecutor } from "@a2a-js/sdk/server";
import type { TaskState } from "../../model.js";
import type { StateChange } from "../definition.js";
import { Outcome } from "../outcome.js";
import type { Output } from "../output.js";
import { tasks } from "../tasks.js";
import type { Incoming, Turn } from "../turn.js";
import { Execution, cancel } from "./execution.js";
import { Relay } from "./relay.js";
import { requestOf } from "./request.js";
import { startOf } from "./start.js";

export type ExecutorSource<Env> = AgentExecutor | ((env: Env) => AgentExecutor);

/** How long an execution waits for the turn that is to take it over. */
const HANDOVER_MS = 30_000;
/** What a task is resumed with when its execution has more to publish. */
const GOES_ON = "the executor goes on";
const MOST_REMEMBERED = 10_000;

const OUTCOMES: Partial<Record<TaskState, Parameters<typeof Outcome.raw>[0]>> = {
  TASK_STATE_COMPLETED: "completed",
  TASK_STATE_INPUT_REQUIRED: "ask",
  TASK_STATE_AUTH_REQUIRED: "awaitAuth",
  TASK_STATE_REJECTED: "rejected",
  TASK_STATE_FAILED: "failed",
  TASK_STATE_CANCELED: "canceled",
};

/** Runs an executor in an agent's hooks. */
export class Adapter<Env> {
  readonly #agent: string;
  readonly #source: ExecutorSource<Env>;
  #made: AgentExecutor | undefined;
  /** Executions that are under way, by task, until a turn takes them over. */
  readonly #waiting = new Map<string, { execution: Execution; timer: number }>();
  /** The latest tasks that the executor knows to be canceled. */
  readonly #canceled = new Set<string>();

  constructor(agent: string, source: ExecutorSource<Env>) {
    this.#agent = agent;
    this.#source = source;
  }

  /** Only an executor's first event says whether there is to be a task, so it starts before there is one. */
  async reply(incoming: Incoming<Env>): Promise<Output | undefined> {
    const execution = new Execution(this.#executor(incoming.env), await requestOf(incoming));
    const { message } = (await this.#attend(incoming, execution, execution.peek())) ?? {};
    if (!message) return void this.#handOver(incoming.upcomingTaskId, execution);
    execution.close();
    // The engine takes this too, and keeps the message whole.
    return Outcome.raw("completed", { message }) as unknown as Output;
  }

  async run(turn: Turn<Env>): Promise<Outcome> {
    const begun = !turn.pausedIn || turn.resumedWith === GOES_ON ? this.#takeOver(turn.taskId) : undefined;
    const start = begun && !turn.pausedIn ? {} : await startOf(turn);
    const execution = begun ?? new Execution(this.#executor(turn.env), await requestOf(turn, start.task));
    const { status, metadata } = await this.#attend(turn, execution, new Relay(turn, start).follow(execution));
    const kind = OUTCOMES[status.state];
    if (kind === "awaitAuth") this.#resumeIfItGoesOn(turn, execution);
    else execution.close();
    if (kind === "canceled") this.#remember(turn.taskId);
    if (!kind) throw new TypeError(`The executor published an unknown state: ${status.state}`);
    return Outcome.raw(kind, { message: status.message, metadata });
  }

  /** A task that is not running has no signal to tell of its cancel. */
  notice({ taskId, state }: StateChange, env: Env): void {
    if (state !== "TASK_STATE_CANCELED" || this.#canceled.has(taskId)) return;
    this.#remember(taskId);
    void cancel(this.#executor(env), taskId);
  }

  /** Waits for `work`. The executor is told to stop if the engine gives up first, as at a cancel or a limit. */
  async #attend<T>({ signal, upcomingTaskId }: Incoming<Env>, execution: Execution, work: Promise<T>): Promise<T> {
    const stop = () => {
      this.#remember(upcomingTaskId);
      void execution.cancel();
    };
    if (signal.aborted) stop();
    signal.addEventListener("abort", stop);
    const result = await work.catch((error: unknown) => {
      // If it is still at work, what it published was refused. The signal then stops it.
      if (execution.hasEnded) signal.removeEventListener("abort", stop);
      throw error;
    });
    signal.removeEventListener("abort", stop);
    return result;
  }

  /** An executor that gets its credential from elsewhere goes on publishing, with no new message. */
  #resumeIfItGoesOn({ env, caller, tenant, taskId, signal }: Turn<Env>, execution: Execution): void {
    const resume = () => {
      this.#handOver(taskId, execution);
      // It is refused if the task has moved on meanwhile.
      tasks(env, { agent: this.#agent, caller, tenant }).resume(taskId, GOES_ON).catch(() => this.#takeOver(taskId)?.close());
    };
    // By then the pause is stored.
    signal.addEventListener("abort", () => execution.whenItGoesOn(resume));
  }

  #handOver(taskId: string, execution: Execution): void {
    const timer = setTimeout(() => void this.#takeOver(taskId)?.cancel(), HANDOVER_MS);
    this.#waiting.set(taskId, { execution, timer });
  }

  #takeOver(taskId: string): Execution | undefined {
    const { execution, timer } = this.#waiting.get(taskId) ?? {};
    this.#waiting.delete(taskId);
    clearTimeout(timer);
    return execution;
  }

  #remember(taskId: string): void {
    const [oldest = ""] = this.#canceled.add(taskId);
    if (this.#canceled.size > MOST_REMEMBERED) this.#canceled.delete(oldest);
  }

  #executor(env: Env): AgentExecutor {
    return (this.#made ??= typeof this.#source === "function" ? this.#source(env) : this.#source);
  }
}
