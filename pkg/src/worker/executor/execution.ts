import * as sdk from "@a2a-js/sdk";
import { DefaultExecutionEventBus, type AgentExecutionEvent, type AgentExecutor, type RequestContext } from "@a2a-js/sdk/server";
import type { StreamResponse } from "../../model.js";

/** One call of an executor's `execute`, and what it publishes, in wire form. */
export class Execution {
  readonly #executor: AgentExecutor;
  readonly #taskId: string;
  readonly #bus = new DefaultExecutionEventBus();
  /** Read from the end. */
  #outgoing: StreamResponse[] = [];
  #incoming: StreamResponse[] = [];
  #ending: { thrown?: unknown } | undefined;
  #onNews: (() => void) | undefined;

  constructor(executor: AgentExecutor, request: RequestContext) {
    this.#executor = executor;
    this.#taskId = request.taskId;
    this.#bus.on("event", (event) => this.#take(event)).on("finished", () => this.#end({}));
    Promise.resolve()
      .then(() => executor.execute(request, this.#bus))
      .then(
        () => this.#end({}),
        (thrown: unknown) => this.#end({ thrown }),
      );
  }

  /** Whether `execute` has returned or thrown. */
  get hasEnded(): boolean {
    return this.#ending !== undefined;
  }

  /** The next event, which stays the next. It is `undefined` once the executor has returned, and rejects if it threw. */
  async peek(): Promise<StreamResponse | undefined> {
    while (!this.#hasEvent && !this.#ending) await new Promise<void>((resolve) => (this.#onNews = resolve));
    if (this.#outgoing.length === 0) [this.#outgoing, this.#incoming] = [this.#incoming.reverse(), []];
    if (!this.#hasEvent && this.#ending && "thrown" in this.#ending) throw this.#ending.thrown;
    return this.#outgoing.at(-1);
  }

  async next(): Promise<StreamResponse | undefined> {
    await this.peek();
    return this.#outgoing.pop();
  }

  /** Calls back once, if the executor publishes more or throws, even after it has returned. */
  whenItGoesOn(goOn: () => void): void {
    this.#onNews = () => {
      if (!this.#hasEvent && !(this.#ending && "thrown" in this.#ending)) return;
      this.#onNews = undefined;
      goOn();
    };
    this.#onNews();
  }

  /** Drops whatever is published from now on. */
  close(): void {
    this.#bus.removeAllListeners();
    [this.#outgoing, this.#incoming] = [[], []];
    this.#end({});
  }

  cancel(): Promise<void> {
    this.close();
    return cancel(this.#executor, this.#taskId, this.#bus);
  }

  get #hasEvent(): boolean {
    return this.#outgoing.length + this.#incoming.length > 0;
  }

  #take(event: AgentExecutionEvent): void {
    try {
      // A copy, since an executor may go on to change what it has published.
      const wire = sdk.StreamResponse.toJSON({ payload: { $case: event.kind, value: event.data } as sdk.StreamResponse["payload"] });
      if (Object.keys(wire as object).length === 0) throw new TypeError("Its kind is not one of version 1 of the SDK: make it with AgentEvent");
      this.#incoming.push(JSON.parse(JSON.stringify(wire)));
      this.#onNews?.();
    } catch (cause) {
      this.#bus.removeAllListeners();
      this.#end({ thrown: new TypeError("The executor published an event that cannot be read", { cause }) });
    }
  }

  #end(ending: { thrown?: unknown }): void {
    this.#ending ??= ending;
    this.#onNews?.();
  }
}

/** The task is over whatever the executor does, so its failure only goes to the log. */
export async function cancel(executor: AgentExecutor, taskId: string, bus = new DefaultExecutionEventBus()): Promise<void> {
  try {
    await executor.cancelTask(taskId, bus);
  } catch (error) {
    console.error(JSON.stringify({ event: "hook_failed", hook: "cancelTask", task: taskId, detail: String(error) }));
  }
}
