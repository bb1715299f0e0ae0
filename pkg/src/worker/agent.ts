import type { Run } from "../generated/worker/engine.js";
import type { AgentDefinition } from "./definition.js";
import { describe } from "./failure.js";
import { Outcome } from "./outcome.js";
import { toParts } from "./output.js";
import { Session } from "./session.js";
import { Incoming, Turn, readFacts } from "./turn.js";

/** A definition as crates/worker-wasm/src/agent.rs calls it. No method throws into the engine. */
export class MountedAgent {
  readonly path: string;
  readonly settings: string;
  readonly #definition: AgentDefinition<never>;

  constructor(path: string, id: string, definition: AgentDefinition<never>) {
    const { reply, extendedCard, resumable = false } = definition;
    if (typeof definition.run !== "function") {
      throw new TypeError(`The agent at ${path}: run must be a function`);
    }
    if (definition.auth && Object.keys(definition.auth.bearerKeys ?? {}).length === 0) {
      throw new TypeError(`The agent at ${path}: auth lists no keys`);
    }
    this.path = path;
    this.#definition = definition;
    this.settings = JSON.stringify({
      ...definition,
      id,
      path: undefined,
      reply: reply !== undefined,
      extendedCard: extendedCard !== undefined,
      resumable,
    });
  }

  begin(hook: "run" | "reply", run: Run, facts: string, env: never): Session {
    return new Session(run, (session) => {
      const surroundings = { session, facts: readFacts(facts), env };
      return hook === "run" ? this.#run(new Turn(surroundings, 0)) : this.#reply(new Incoming(surroundings));
    });
  }

  resumable(message: string): boolean {
    const { resumable } = this.#definition;
    const decide = () => typeof resumable === "function" && resumable(JSON.parse(message));
    return this.#contain("resumable", decide) === true;
  }

  extendedCard(caller: string): string | undefined {
    const card = () => JSON.stringify(this.#definition.extendedCard?.(JSON.parse(caller)) ?? null);
    return this.#contain("extendedCard", card);
  }

  report(hook: string, detail: string): void {
    console.error(JSON.stringify({ event: "hook_failed", path: this.path, hook, detail }));
  }

  async #run(turn: Turn<never>): Promise<string | undefined> {
    const outcome = await this.#definition.run(turn);
    if (outcome === undefined) return undefined;
    if (outcome instanceof Outcome) return outcome.toJson();
    throw new TypeError("run must return nothing or an Outcome. Write results with turn.artifact()");
  }

  async #reply(incoming: Incoming<never>): Promise<string | undefined> {
    const reply = await this.#definition.reply?.(incoming);
    return reply === undefined || reply === null ? undefined : JSON.stringify(await toParts(reply));
  }

  #contain<T>(hook: string, call: () => T): T | undefined {
    try {
      return call();
    } catch (error) {
      this.report(hook, describe(error));
      return undefined;
    }
  }
}
