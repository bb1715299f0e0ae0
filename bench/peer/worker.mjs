// The peer: the official JavaScript SDK behind a Worker, in one Durable Object, with bearer keys.
import { AgentCard, Message, Part, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from "@a2a-js/sdk";
import { AgentEvent, DefaultRequestHandler, JsonRpcTransportHandler, ServerCallContext } from "@a2a-js/sdk/server";
import { SqliteTaskStore } from "./store.mjs";

const CALLERS = new Map([["Bearer alice-key", "alice"], ["Bearer bob-key", "bob"]]);

const cardAt = (url) => ({
  name: "Peer",
  description: "The benchmark's commands, on the official SDK",
  version: "1.0.0",
  supportedInterfaces: [{ url, protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
  capabilities: { streaming: true },
});

async function execute({ taskId, contextId, userMessage }, bus) {
  const status = (state) => ({ state: `TASK_STATE_${state}`, timestamp: new Date().toISOString() });
  const report = (state) =>
    bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status: status(state) })));
  const write = (parts, flags) => {
    const update = { taskId, contextId, artifact: { artifactId: "output", parts }, ...flags };
    bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON(update)));
  };
  const history = [Message.toJSON(userMessage)];
  bus.publish(AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status: status("SUBMITTED"), history })));
  report("WORKING");
  const parts = userMessage.parts.map(Part.toJSON);
  const [command, ...words] = parts[0].text.split(" ");
  const [count, delay, bytes] = words.map(Number);
  if (command !== "chunks" && command !== "stamps") write(parts, { lastChunk: true });
  for (let index = 0; index < count; index += 1) {
    if (index > 0 && delay > 0) await scheduler.wait(delay);
    const text = command === "stamps" ? `${Date.now()} ${index}`.padEnd(20) : String(index).padEnd(bytes);
    write([{ text }], { append: index > 0, lastChunk: index === count - 1 });
  }
  report("COMPLETED");
  bus.finished();
}

export class A2aTasks {
  constructor(state) {
    const store = new SqliteTaskStore(state.storage.sql, { savesChunks: state.id.name !== "forgetful" });
    const handler = new DefaultRequestHandler(AgentCard.fromJSON(cardAt("/a2a")), store, { execute });
    this.transport = new JsonRpcTransportHandler(handler);
    this.state = state;
  }

  async fetch(request) {
    const user = { isAuthenticated: true, userName: CALLERS.get(request.headers.get("Authorization")) };
    const context = new ServerCallContext({ user, requestedVersion: request.headers.get("A2A-Version") });
    const answer = await this.transport.handle(await request.text(), context);
    if (!answer[Symbol.asyncIterator]) return Response.json(answer);
    const events = new ReadableStream({ start: (controller) => this.state.waitUntil(drain(answer, controller)) });
    return new Response(events, { headers: { "Content-Type": "text/event-stream" } });
  }
}

// The SDK saves a chunk when its generator is advanced. If the reader pulled, each save would be a commit of its own.
// In this loop the saves of a burst share one, and workerd holds the output back until that is on disk.
async function drain(answers, controller) {
  const encoder = new TextEncoder();
  for await (const answer of answers) controller.enqueue(encoder.encode(`data: ${JSON.stringify(answer)}\n\n`));
  controller.close();
}

export default {
  fetch(request, env) {
    if (request.method === "GET") return Response.json(cardAt(new URL("../a2a", request.url)));
    if (!CALLERS.has(request.headers.get("Authorization"))) return new Response(null, { status: 401 });
    return env.A2A_TASKS.getByName(request.url.endsWith("/forgetful/a2a") ? "forgetful" : "tasks").fetch(request);
  },
};
