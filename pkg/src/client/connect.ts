import { Agent } from "./agent.js";
import { cachingCards } from "../cards/cache.js";
import * as boundary from "../generated/client.js";
import type { AgentCard } from "../model.js";
import { onlyAnswer } from "../boundary/pending.js";
import { isAdded, toSettings, type ConnectOptions } from "./settings.js";
import { wasmReady } from "../boundary/wasm.js";

/** An agent's address, its card's address, or the card itself in any version's form. */
export type AgentAddress = string | URL | AgentCard;

/** Finds an agent's card, and chooses one of its interfaces. */
export async function connect(address: AgentAddress, options: ConnectOptions = {}): Promise<Agent> {
  await wasmReady();
  const isUrl = typeof address === "string" || address instanceof URL;
  const url = absolute(isUrl ? address : (options.cardUrl ?? ""));
  const card = isUrl ? undefined : JSON.stringify(address ?? null);
  let discovering = true;
  const { json, hooks } = toSettings(options);
  // Browsers have an HTTP cache of their own.
  if (!("location" in globalThis)) hooks.fetch = cachingCards(options.fetch, () => discovering);
  if (isAdded(options.binding)) {
    hooks.fetch = options.binding.translate(hooks.fetch ?? ((url, init) => fetch(url, init)));
  }
  try {
    return new Agent(await onlyAnswer(() => boundary.connect(url, card, json, hooks), options.signal), hooks);
  } finally {
    discovering = false;
  }
}

/** On a page, a path names an agent of the same origin. */
function absolute(url: string | URL): string {
  const isPath = String(url).startsWith("/") && "location" in globalThis;
  return String(isPath ? new URL(url, location.href) : url);
}
