// The mounts of tests/scripted/src/trust.rs on workerd, and plain HTTP calls to them.
import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { startWorkerd } from "../support/workerd.mjs";

const SETTINGS = ["ISSUER", "CARD_KEY", "CARD_NEXT_KEY", "CAROL_KEY", "CAROL_NEXT_KEY", "APPROVAL_SECRET"];

/** `settings` are the Worker's variables and secrets. `deploy` restarts it with others, on the same storage. */
export async function startAgents(settings = {}) {
  const configure = (values) => SETTINGS.forEach((name) => (process.env[name] = values[name] ?? ""));
  configure(settings);
  const server = await startWorkerd(process.env.TRUST_WORKER);
  return Object.assign(server, {
    deploy(values) {
      configure(values);
      return server.restart();
    },
    at: (mount, headers = {}, binding = "JSONRPC") => caller(`${server.url}/trust/${mount}`, headers, binding),
  });
}

export const bearer = (token) => ({ Authorization: `Bearer ${token}` });
export const apiKey = (name) => ({ "X-API-Key": `${name}-key` });
export const message = (text, more) => ({
  message: { messageId: crypto.randomUUID(), role: "ROLE_USER", parts: [{ text }], ...more },
});

const CONFIGS = "tasks/{taskId}/pushNotificationConfigs";
export const ROUTES = {
  SendMessage: "POST message:send",
  SendStreamingMessage: "POST message:stream",
  GetTask: "GET tasks/{id}",
  ListTasks: "GET tasks",
  CancelTask: "POST tasks/{id}:cancel",
  SubscribeToTask: "POST tasks/{id}:subscribe",
  CreateTaskPushNotificationConfig: `POST ${CONFIGS}`,
  GetTaskPushNotificationConfig: `GET ${CONFIGS}/{id}`,
  ListTaskPushNotificationConfigs: `GET ${CONFIGS}`,
  DeleteTaskPushNotificationConfig: `DELETE ${CONFIGS}/{id}`,
  GetExtendedAgentCard: "GET extendedAgentCard",
};

function caller(base, given, binding) {
  const headers = { "A2A-Version": "1.0", "Content-Type": "application/json", ...given };
  const agent = {
    base,
    card: async (query = "") => (await fetch(`${base}/.well-known/agent-card.json${query}`, { headers })).json(),
    open(operation, params = {}, query = "") {
      const { method, path, body } = (binding === "JSONRPC" ? jsonRpc : httpJson)(operation, params);
      return fetch(`${base}/a2a${path}${query}`, { method, headers, body: JSON.stringify(body) });
    },
    /** Gives `{ status, headers, result }` or `{ status, headers, reason, message }`. A stream's result is its first event. */
    async call(...request) {
      const response = await agent.open(...request);
      const { status, headers } = response;
      const streams = headers.get("content-type") === "text/event-stream";
      const body = streams ? await firstEvent(response) : await response.json();
      if (!body.error) return { status, headers, result: binding === "JSONRPC" ? body.result : body };
      const { message, data, details } = body.error;
      return { status, headers, message, reason: (data ?? details)[0].reason };
    },
    send: (text, more, params) => agent.call("SendMessage", { ...message(text, more), ...params }),
    task: async (...request) => resultOf(await agent.send(...request)).task,
    whoami: async (more, params) => findings(await agent.task("whoami", more, params)),
  };
  return agent;
}

const jsonRpc = (method, params) => ({ method: "POST", path: "", body: { jsonrpc: "2.0", id: 1, method, params } });

function httpJson(operation, { tenant, ...params }) {
  const [method, route] = ROUTES[operation].split(" ");
  const path = `${tenant ? `/${tenant}` : ""}/${route.replace(/{(\w+)}/g, (_, name) => params[name])}`;
  if (method === "POST") return { method, path, body: params };
  return { method, path: operation === "ListTasks" ? `${path}?${new URLSearchParams(params)}` : path };
}

export async function* events(response) {
  let unread = "";
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const lines = (unread + text).split("\n");
    unread = lines.pop();
    yield* lines.filter((line) => line.startsWith("data:")).map((line) => JSON.parse(line.slice(5)));
  }
}

async function firstEvent(response) {
  for await (const event of events(response)) return event;
}

export function resultOf(reply) {
  assert.equal(reply.message, undefined);
  return reply.result;
}

/** What the agent said that it knows of its caller. */
export const findings = (task) => task.artifacts.at(-1).parts[0].data;

export function assertRefused(reply, status, pattern) {
  assert.match(reply.message ?? "(it was let in)", pattern);
  assert.equal(reply.status, status);
}

/** The first truthy value of `look`, within 30 seconds. */
export async function eventually(look) {
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; await setTimeout(100)) {
    const found = await look();
    if (found) return found;
  }
  assert.fail(`never held: ${look}`);
}
