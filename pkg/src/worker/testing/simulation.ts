import type { Agent } from "../../client/agent.js";
import type { ConnectOptions } from "../../client/settings.js";
import { connect } from "../../workerd.js";
import { Clock } from "./clock.js";
import { Mocks, type MockAgent } from "./mocks.js";
import { Objects } from "./objects.js";
import { Outside, type Outbound } from "./outside.js";
import { replace } from "./replace.js";
import { bindings, newContext, onTestFinished, type Namespace } from "./vitest.js";

/** A Worker's default export. */
export interface SimulatedWorker<Env> {
  fetch(request: Request, env: Env, context: never): Response | Promise<Response>;
}

/** What stands in for the Worker's surroundings. */
export interface SimulationOptions<Env = unknown> {
  /** Stand-ins for the agents that the Worker calls, each under its URL or the name of its service binding. */
  agents?: Record<string, MockAgent<Env>> | undefined;
  /** Answers all other calls of `fetch`, such as webhooks. Without it they fail. */
  outbound?: Outbound | undefined;
  /** Secrets and bindings to add to the Worker's, or to replace them. */
  env?: Record<string, unknown> | undefined;
}

const ORIGIN = "https://agent.test";

let isRunning = false;

/**
 * Runs a Worker with empty storage, a clock that can be moved on, and no network. Call it in a test
 * or in `beforeEach`, under Cloudflare's Vitest integration. It ends with the test.
 */
export function simulate<Env = unknown>(worker: SimulatedWorker<Env>, options: SimulationOptions<Env> = {}): Simulation<Env> {
  return new Simulation(worker, options);
}

/** A Worker under test, from `simulate`. */
export class Simulation<Env = unknown> {
  /** The Worker's bindings, as `tasks(env)` takes them. */
  readonly env = bindings as Env;
  readonly #worker: SimulatedWorker<Env>;
  readonly #clock = new Clock();
  readonly #objects: Objects;
  readonly #mocks: Mocks;

  /** @internal */
  constructor(worker: SimulatedWorker<Env>, { agents = {}, outbound, env = {} }: SimulationOptions<Env>) {
    if (isRunning) throw new Error("One simulation runs at a time: call simulate once in a test, and do not run such tests concurrently");
    if (typeof worker?.fetch !== "function") throw new TypeError("simulate takes the Worker's default export");
    if (!bindings.A2A_TASKS) throw new Error("A2A_TASKS is not bound. Give cloudflareTest the path of wrangler.toml, as wrangler.configPath");
    const namespace = bindings.A2A_TASKS as Namespace;
    const undo: (() => void)[] = [];
    // The objects are unset if a mock's settings are refused.
    onTestFinished(() => this.#objects?.stop().finally(() => undo.reverse().forEach((step) => step())));
    this.#worker = worker;
    this.#mocks = new Mocks(agents, () => ({ ...bindings, A2A_TASKS: this.#objects.namespace({ isMock: true }) }));
    undo.push(this.#mocks.mount(), () => (isRunning = false));
    isRunning = true;
    this.#objects = new Objects(namespace, this.#clock);

    const outside = new Outside(this.#clock, outbound);
    const send: typeof fetch = async (...given) => {
      const request = new Request(...given);
      this.#clock.stir();
      return this.#mocks.answer(request) ?? outside.fetch(request);
    };
    undo.push(
      ...Object.entries({ ...env, ...this.#mocks.services() }).map(([name, value]) => replace(bindings, name, value)),
      ...this.#clock.install(),
      replace(globalThis, "fetch", send),
      () => outside.stop(),
      replace(namespace, "getByName", this.#objects.namespace({ isMock: false }).getByName),
    );
  }

  /** A client of the Worker's agent at this path, or of the mock at this URL. */
  connect(address: string | URL = "/", options: ConnectOptions = {}): Promise<Agent> {
    return connect(new URL(address, ORIGIN), { fetch: (url, init) => this.fetch(url, init), ...options });
  }

  /** Sends a request to the Worker, as for one of your own routes. A path will do. */
  async fetch(address: string | URL | Request, init?: RequestInit): Promise<Response> {
    const request = new Request(address instanceof Request ? address : new URL(address, ORIGIN), init);
    this.#clock.stir();
    return this.#mocks.answer(request) ?? this.#worker.fetch(request, this.env, newContext() as never);
  }

  /** Moves the clock on. Each alarm and timer on the way rings at its own time, and its work is done before the next. */
  async skip(milliseconds: number): Promise<void> {
    if (!Number.isFinite(milliseconds) || milliseconds < 0) {
      throw new RangeError(`skip takes a number of milliseconds, from 0 up, and not ${String(milliseconds)}`);
    }
    await this.#clock.skip(milliseconds, () => this.#objects.isBusy);
  }

  /** Waits until every task has ended, or is waiting for something. */
  settle(): Promise<void> {
    return this.skip(0);
  }

  /** Settles, and then kills the Worker's objects, as a deploy does. Storage and alarms survive. */
  async crash(): Promise<void> {
    await this.settle();
    await this.#objects.crash();
  }
}
