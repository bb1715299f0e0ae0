// Runs in Chromium: each client reads the same 50,000 events, in reads of 16 KiB.
import { SendMessageRequest } from "@a2a-js/sdk";
import { ClientFactory, JsonRpcTransportFactory } from "@a2a-js/sdk/client";
import { connect } from "a2a-edge";

const EVENTS = 50_000;
const ids = { taskId: `t1-0-${"a".repeat(32)}`, contextId: `c1-0-${"b".repeat(32)}` };
const card = {
  name: "Recording",
  supportedInterfaces: [{ url: "http://127.0.0.1/a2a", protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
  capabilities: { streaming: true },
};
const chunk = (index) => String(index).padEnd(20);

const results = [
  { task: { id: ids.taskId, contextId: ids.contextId, status: { state: "TASK_STATE_WORKING" } } },
  ...Array.from({ length: EVENTS }, (_, index) => ({
    artifactUpdate: { ...ids, artifact: { artifactId: "a1-0", parts: [{ text: chunk(index) }] }, append: index > 0 },
  })),
  { statusUpdate: { ...ids, status: { state: "TASK_STATE_COMPLETED" } } },
];
// Each run makes a new client, whose first request has the id 1.
const text = results.map((result) => `data: ${JSON.stringify({ jsonrpc: "2.0", id: 1, result })}\n\n`).join("");
const bytes = new TextEncoder().encode(text);

async function replay() {
  let offset = 0;
  const pull = (controller) =>
    offset < bytes.length ? controller.enqueue(bytes.slice(offset, (offset += 16_384))) : controller.close();
  return new Response(new ReadableStream({ pull }), { headers: { "Content-Type": "text/event-stream" } });
}

const clients = {
  async peer() {
    const transports = [new JsonRpcTransportFactory({ fetchImpl: replay })];
    const client = await new ClientFactory({ transports }).createFromAgentCard(card);
    const message = { messageId: "m", role: "ROLE_USER", parts: [{ text: "go" }] };
    const texts = [];
    for await (const { payload } of client.sendMessageStream(SendMessageRequest.fromJSON({ message }))) {
      if (payload.$case === "artifactUpdate") texts.push(payload.value.artifact.parts[0].content.value);
    }
    return texts;
  },
  async ours() {
    let folded;
    for await (const { task } of (await connect(card, { fetch: replay })).stream("go")) folded = task;
    return folded.artifacts[0].parts.map((part) => part.text);
  },
};

globalThis.eventsPerSecond = async (name) => {
  const started = performance.now();
  const texts = await clients[name]();
  const seconds = (performance.now() - started) / 1000;
  if (texts.length !== EVENTS || texts.some((text, index) => text !== chunk(index))) throw new Error("Wrong text");
  return EVENTS / seconds;
};
