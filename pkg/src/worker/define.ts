// Workers may not compile wasm at run time, so the binary is a module of the bundle.
// @ts-expect-error The host compiles it, and the default export is a WebAssembly.Module.
import compiled from "../generated/worker/engine_bg.wasm";
import * as engine from "../generated/worker/engine.js";
import { MountedAgent } from "./agent.js";
import type { AgentDefinition } from "./definition.js";
import { mountedAgents, setMountedAgents } from "./mounted.js";

/** The Durable Object class that holds tasks. */
export type TaskObjectClass<Env> = new (
  state: unknown,
  env: Env,
) => { fetch(request: Request): Promise<Response>; alarm(): void };

/** A Worker's default export, or something to call from a handler of your own. */
export interface AgentWorker<Env = unknown> {
  /** Serves the agents, and answers 404 to anything else. */
  fetch(this: unknown, request: Request, env: Env, context?: unknown): Promise<Response>;
  /** Whether a request is for an agent: for its card, or for its endpoint. */
  handles(this: unknown, request: Request): boolean;
  /** Export it under this name, and bind it as `A2A_TASKS` with SQLite storage. */
  readonly A2aTasks: TaskObjectClass<Env>;
}

/**
 * Defines a Worker's one agent. Its card is at `<path>/.well-known/agent-card.json`, and its
 * endpoint at `<path>/a2a`. By default `path` is `/`, and `id` is `default`.
 */
export function defineAgent<Env = unknown>(
  definition: AgentDefinition<Env> & { path?: string | undefined },
): AgentWorker<Env> {
  const { path = "/", id = "default" } = definition;
  return host([new MountedAgent(path, id, definition)]);
}

/** Defines several agents in one Worker, each under its path. */
export function defineAgents<Env = unknown>(
  byPath: Record<string, AgentDefinition<Env> & { id: string }>,
): AgentWorker<Env> {
  return host(Object.entries(byPath).map(([path, agent]) => new MountedAgent(path, agent.id, agent)));
}

function host<Env>(agents: MountedAgent[]): AgentWorker<Env> {
  // A development server that reloads a module defines its agents again, so the last call wins.
  const isAgain = mountedAgents() !== undefined;
  setMountedAgents(agents);
  if (isAgain) engine.__wbg_reset_state();
  else engine.initSync({ module: compiled });
  const problem = engine.settingsProblem();
  if (problem) throw new TypeError(problem);

  const revive: () => void = engine.reviver();
  const prepare = () => {
    revive();
    if (mountedAgents() === agents) return;
    throw new Error("A Worker defines its agents once. For several, use one call of defineAgents");
  };
  return {
    async fetch(request, env, context) {
      prepare();
      for (const agent of agents) agent.env = env;
      return engine.serve(request, env, context);
    },
    handles(request) {
      prepare();
      return engine.handles(request.url);
    },
    A2aTasks: taskObjectClass(prepare),
  };
}

function taskObjectClass<Env>(prepare: () => void): TaskObjectClass<Env> {
  return class A2aTasks {
    readonly #create: () => engine.TaskObject;
    #made: { instance: number; object: engine.TaskObject } | undefined;

    constructor(state: unknown, env: Env) {
      this.#create = () => new engine.TaskObject(state, env);
    }

    fetch(request: Request): Promise<Response> {
      return this.#object().fetch(request);
    }

    alarm(): void {
      this.#object().alarm();
    }

    // The platform wants these, although sockets only listen.
    webSocketMessage(): void {}
    webSocketClose(): void {}

    /** A trap replaces the WebAssembly instance, and what lived in it is made again from storage. */
    #object(): engine.TaskObject {
      prepare();
      const instance: number = engine.__worker_init_state().instanceId;
      if (this.#made?.instance !== instance) this.#made = { instance, object: this.#create() };
      return this.#made.object;
    }
  };
}
