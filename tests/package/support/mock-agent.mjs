// An agent behind the `fetch` option, for event sequences that no scripted agent gives.
import { connect } from "a2a-edge";

export const card = (more = {}) => ({
  name: "Mock",
  supportedInterfaces: [
    { url: "https://agent.test/a2a", protocolBinding: "HTTP+JSON", protocolVersion: "1.0" },
  ],
  capabilities: { streaming: true },
  ...more,
});

export const message = (text, messageId = "m") => ({
  messageId,
  role: "ROLE_AGENT",
  parts: [{ text }],
});

export const artifact = (artifactId, ...texts) => ({
  artifactId,
  parts: texts.map((text) => ({ text })),
});

export const task = (state, more) => ({
  task: { id: "t", contextId: "c", status: { state: `TASK_STATE_${state}` }, ...more },
});

export const status = (state, text, more) => ({
  statusUpdate: {
    taskId: "t",
    status: { state: `TASK_STATE_${state}`, ...(text && { message: message(text) }) },
    ...more,
  },
});

export const set = (artifact) => ({ artifactUpdate: { taskId: "t", artifact } });

export const append = (artifact) => ({ artifactUpdate: { taskId: "t", artifact, append: true } });

export function events(list, { staysOpen = false } = {}) {
  const text = list.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
  const body = new ReadableStream({
    start(controller) {
      controller.enqueue(new TextEncoder().encode(text));
      if (!staysOpen) controller.close();
    },
  });
  return new Response(body, { headers: { "Content-Type": "text/event-stream" } });
}

/** Never answers, and fails once aborted, as `fetch` does. */
export const silence = ({ signal }) =>
  new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));

/** Answers each request with the next of `replies`: a response, or a function of the request. */
export async function mockAgent(replies, { card: served = card(), ...options } = {}) {
  const requests = [];
  const fetch = (url, init) => {
    const request = { url, ...init, json: init.body && JSON.parse(init.body) };
    const reply = replies[requests.push(request) - 1];
    return typeof reply === "function" ? reply(request) : reply;
  };
  return { agent: await connect(served, { fetch, ...options }), requests };
}

/** What `chunks N DELAY_MS BYTES` adds up to. */
export const chunksText = (count, bytes) =>
  Array.from({ length: count }, (_, index) => String(index).padEnd(bytes)).join("");
