import type { Run } from "../generated/worker/engine.js";
import type { Auth, Credential } from "./access.js";
import type { AgentDefinition } from "./definition.js";
import { describe, toEngine } from "./failure.js";
import { misfit } from "./form.js";
import { Outcome } from "./outcome.js";
import { toParts } from "./output.js";
import { Session } from "./session.js";
import { Incoming, Turn } from "./turn.js";

/** A definition as crates/worker-wasm/src/agent.rs calls it. No method throws into the engine. */
export class MountedAgent {
  readonly path: string;
  readonly settings: string;
  /** The Worker's bindings, from the first request on. */
  env: unknown;
  readonly misfit = misfit;
  readonly #definition: AgentDefinition<never>;
  readonly #authenticators: ((credential: Credential<never>) => unknown)[] = [];

  constructor(path: string, id: string, definition: AgentDefinition<never>) {
    const { auth, reply, extendedCard, skillOf, onStateChange, resumable = false } = definition;
    if (typeof definition.run !== "function") {
      throw new TypeError(`The agent at ${path}: run must be a function`);
    }
    this.path = path;
    this.#definition = definition;
    this.settings = JSON.stringify({
      ...definition,
      id,
      path: undefined,
      auth: auth === undefined ? undefined : [auth].flat().map((wayIn) => this.#numbered(wayIn)),
      reply: reply !== undefined,
      extendedCard: extendedCard !== undefined,
      skillOf: skillOf !== undefined,
      onStateChange: onStateChange !== undefined,
      resumable,
    });
  }

  begin(hook: "run" | "reply", run: Run, facts: string, message: string, env: never): Session {
    return new Session(run, (session) => {
      const surroundings = { session, facts: { ...JSON.parse(facts), message: JSON.parse(message) }, env };
      return hook === "run" ? this.#run(new Turn(surroundings)) : this.#reply(new Incoming(surroundings));
    });
  }

  resumable(message: string): boolean {
    const { resumable } = this.#definition;
    const decide = () => typeof resumable === "function" && resumable(JSON.parse(message));
    return this.#contain("resumable", decide) === true;
  }

  extendedCard(identity: string): string | undefined {
    const card = () => JSON.stringify(this.#definition.extendedCard?.(JSON.parse(identity)) ?? null);
    return this.#contain("extendedCard", card);
  }

  /** No skill has the id given after a failure, so the message is refused. */
  skillOf(message: string): string | undefined {
    const skill = this.#contain("skillOf", () => this.#definition.skillOf?.(JSON.parse(message)) ?? null);
    return skill === null ? undefined : typeof skill === "string" ? skill : "(undecided)";
  }

  authenticate(number: number, credential: string): Promise<string> {
    const [value, method, url, headers] = JSON.parse(credential);
    const env = this.env as never;
    return Promise.resolve()
      .then(() => this.#authenticators[number]?.({ value, method, url, headers: new Headers(headers), env }))
      .then((identity) => JSON.stringify(identity ?? null))
      .catch((error: unknown) => Promise.reject(toEngine(error)));
  }

  onStateChange(facts: string, env: never): Promise<unknown> {
    const [id, taskId, contextId, caller, tenant, state, at] = JSON.parse(facts);
    const change = { id, taskId, contextId, caller, tenant: tenant ?? undefined, state, at };
    return Promise.resolve()
      .then(() => this.#definition.onStateChange?.(change, env))
      .catch((error: unknown) => Promise.reject(toEngine(error)));
  }

  report(hook: string, detail: string): void {
    console.error(JSON.stringify({ event: "hook_failed", path: this.path, hook, detail }));
  }

  /** A function cannot cross as JSON, so its number does. */
  #numbered(wayIn: Auth<never>): unknown {
    if (typeof wayIn !== "object" || wayIn === null || "anonymous" in wayIn) return wayIn;
    const isCustom = "custom" in wayIn && typeof wayIn.custom === "function";
    return {
      ...wayIn,
      ...(isCustom && { custom: this.#authenticators.push(wayIn.custom.bind(wayIn)) - 1 }),
      ...(wayIn.and && { and: this.#numbered(wayIn.and) }),
    };
  }

  async #run(turn: Turn<never>): Promise<unknown> {
    const outcome = await this.#definition.run(turn);
    if (outcome === undefined) return undefined;
    if (outcome instanceof Outcome) return outcome.toEngine();
    throw new TypeError("run must return nothing or an Outcome. Write results with turn.say() or turn.artifact()");
  }

  async #reply(incoming: Incoming<never>): Promise<string | undefined> {
    const reply = await this.#definition.reply?.(incoming);
    if (reply instanceof Outcome) return (await reply.toEngine())[1];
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
