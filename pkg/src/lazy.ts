// Only what needs no WebAssembly is imported here. The rest loads at the first `connect`.
import { prefetchCard } from "./cards/prefetch.js";
import type { Agent } from "./client/agent.js";
import type { AgentAddress } from "./client/connect.js";
import type { ConnectOptions } from "./client/settings.js";
import { A2AError } from "./error.js";

export type * from "./api.js";
export { toAddress } from "./client/address.js";
export { toFile } from "./content/file.js";
export { textPieces } from "./content/pieces.js";
export { closingOf, isReasoning, reasoningOf, textOf } from "./content/text.js";
export { A2AError };

/** Finds an agent's card, and chooses one of its interfaces. The client downloads meanwhile. */
export async function connect(address: AgentAddress, options: ConnectOptions = {}): Promise<Agent> {
  const { signal } = options;
  signal?.throwIfAborted();
  const card = prefetchCard(address, options);
  let stop!: () => void;
  const aborted = new Promise<never>((_, reject) => (stop = () => reject(signal?.reason)));
  signal?.addEventListener("abort", stop);
  try {
    const client = await Promise.race([import("./index.js").catch(notLoaded), aborted]);
    return await client.connect(address, card ? { ...options, fetch: card.fetch } : options);
  } finally {
    signal?.removeEventListener("abort", stop);
    card?.discard();
  }
}

function notLoaded(cause: unknown): never {
  throw new A2AError("WASM_UNAVAILABLE", `The client did not load: ${String(cause)}`, { cause });
}
