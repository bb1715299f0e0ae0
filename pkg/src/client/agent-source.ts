import type { Agent } from "./agent.js";

/** An agent, or a way to connect to one when it is first needed. */
export type AgentSource = Agent | Promise<Agent> | (() => Agent | Promise<Agent>);

/** @internal Connects once. A failed attempt is made again on the next use. */
export function lazyAgent(source: AgentSource): () => Promise<Agent> {
  let connecting: Promise<Agent> | undefined;
  const attempt = async () => (typeof source === "function" ? source() : source);
  return () =>
    (connecting ??= attempt().catch((error: unknown) => {
      connecting = undefined;
      throw error;
    }));
}

/** @internal Stops waiting for a connection that others may share, and so cannot be aborted. */
export function untilAborted(connecting: Promise<Agent>, signal: AbortSignal): Promise<Agent> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    connecting.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
