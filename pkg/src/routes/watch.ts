import { untilAborted } from "../client/agent-source.js";
import type { Agent } from "../client/agent.js";
import { Reconnection } from "../conversation/keep-trying.js";
import { A2AError } from "../error.js";
import { callConversation, keepsConversations } from "./conversations.js";

const PING_MS = 45_000;

/**
 * @internal Calls `catchUp` after each change of a conversation and after each reconnection, one call at a
 * time. It goes on until the signal aborts, unless the agent cannot be watched.
 */
export async function watchConversation(connect: () => Promise<Agent>, contextId: string, stop: AbortSignal, catchUp: () => Promise<void>): Promise<void> {
  const rounds = new Reconnection({ signal: stop }).follow(async function* ({ signal }) {
    const agent = await untilAborted(connect(), signal);
    if (!keepsConversations(agent)) return;
    const { url } = await callConversation<{ url: string }>(agent, "POST", contextId, { signal }, "/watch");
    for await (const change of changesAt(url, signal)) {
      await catchUp();
      // A socket that opens only to be closed must not shorten the wait before the next.
      if (change === "message") yield;
    }
  });
  while (!(await rounds.next()).done);
}

/** Changes that come while the reader is busy count as one. */
async function* changesAt(url: string, signal: AbortSignal): AsyncGenerator<"open" | "message", never> {
  const socket = new WebSocket(url);
  let change: "open" | "message" | undefined;
  let [isClosed, awaitsPong] = [false, false];
  let wake = () => {};
  const close = () => ((isClosed = true), wake());
  socket.onopen = () => ((change = "open"), wake());
  socket.onmessage = ({ data }) => {
    awaitsPong = false;
    if (data !== "pong") change = "message";
    wake();
  };
  socket.onclose = socket.onerror = close;
  signal.addEventListener("abort", close);
  const pinging = setInterval(() => {
    if (awaitsPong || socket.readyState !== socket.OPEN) return close();
    awaitsPong = true;
    socket.send("ping");
  }, PING_MS);
  try {
    while (!signal.aborted && (change || !isClosed)) {
      const due = change;
      change = undefined;
      if (due) yield due;
      else await new Promise<void>((resolve) => (wake = resolve));
    }
    throw new A2AError("NETWORK", "The conversation's socket was closed");
  } finally {
    clearInterval(pinging);
    signal.removeEventListener("abort", close);
    socket.close();
  }
}
