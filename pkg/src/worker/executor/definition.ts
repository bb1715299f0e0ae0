import type * as sdk from "@a2a-js/sdk";
import type { AgentDefinition, Card } from "../definition.js";
import { Adapter, type ExecutorSource } from "./adapter.js";
import { settingsOf } from "./card.js";

/** An agent's definition, with an executor in the place of `run` and `reply`. */
export interface ExecutorDefinition<Env = unknown> extends Omit<AgentDefinition<Env>, "card" | "run" | "reply"> {
  /** The SDK's card, or one as `defineAgent` takes it. */
  card: Card | sdk.AgentCard;
  /** The executor, or a function that makes it from the Worker's bindings. That is called once in each isolate. */
  executor: ExecutorSource<Env>;
  /** As for `defineAgent`. */
  path?: string | undefined;
}

/** Makes the definition for `defineAgent` or `defineAgents`. */
export function fromExecutor<Env = unknown>(definition: ExecutorDefinition<Env>): AgentDefinition<Env> & { id: string } {
  const { executor, card, id = "default", ...settings } = definition;
  const isClass = typeof executor === "function" && typeof executor.prototype?.execute === "function";
  if (isClass || (typeof executor !== "function" && typeof executor?.execute !== "function")) {
    throw new TypeError("executor must be an AgentExecutor, such as new MyExecutor(), or a function that makes one");
  }
  const adapter = new Adapter(id, executor);
  return {
    ...settingsOf(card, settings.auth !== undefined),
    ...settings,
    id,
    reply: (incoming) => adapter.reply(incoming),
    run: (turn) => adapter.run(turn),
    onStateChange(change, env) {
      adapter.notice(change, env);
      return definition.onStateChange?.(change, env);
    },
  };
}
