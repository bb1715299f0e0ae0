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

const update = (part, index, metadata) => ({
  artifactUpdate: { ...ids, artifact: { artifactId: "a1-0", parts: [part] }, append: index > 0, metadata },
});

/** A status with a message, a text and a data part take turns, each with metadata. */
function mixed(index) {
  const [text, metadata] = [chunk(index), { step: index, agent: "planner", cost: index / 8 }];
  if (index % 3 === 0) return update({ text }, index, metadata);
  if (index % 3 === 1) return update({ data: { text, done: false, tags: ["a", "b"] } }, index, metadata);
  const message = { messageId: `m-${index}`, role: "ROLE_AGENT", parts: [{ text }] };
  const status = { state: "TASK_STATE_WORKING", message, timestamp: new Date(1.8e12 + index).toISOString() };
  return { statusUpdate: { ...ids, status, metadata } };
}

function record(event) {
  const results = [
    { task: { id: ids.taskId, contextId: ids.contextId, status: { state: "TASK_STATE_WORKING" } } },
    ...Array.from({ length: EVENTS }, (_, index) => event(index)),
    { statusUpdate: { ...ids, status: { state: "TASK_STATE_COMPLETED" } } },
  ];
  // Each run makes a new client, whose first request has the id 1.
  const text = results.map((result) => `data: ${JSON.stringify({ jsonrpc: "2.0", id: 1, result })}\n\n`).join("");
  const bytes = new TextEncoder().encode(text);
  return async () => {
    let offset = 0;
    const pull = (controller) =>
      offset < bytes.length ? controller.enqueue(bytes.slice(offset, (offset += 16_384))) : controller.close();
    return new Response(new ReadableStream({ pull }), { headers: { "Content-Type": "text/event-stream" } });
  };
}

const recordings = { text: record((index) => update({ text: chunk(index) }, index)), mixed: record(mixed) };

// Each client gives the text of every event.
const clients = {
  async peer(replay) {
    const transports = [new JsonRpcTransportFactory({ fetchImpl: replay })];
    const client = await new ClientFactory({ transports }).createFromAgentCard(card);
    const message = { messageId: "m", role: "ROLE_USER", parts: [{ text: "go" }] };
    const texts = [];
    for await (const { payload } of client.sendMessageStream(SendMessageRequest.fromJSON({ message }))) {
      const content = (payload.value.artifact ?? payload.value.status.message)?.parts[0].content;
      if (content) texts.push(content.$case === "data" ? content.value.text : content.value);
    }
    return texts;
  },
  async ours(replay) {
    const texts = [];
    let folded;
    for await (const { event, task } of (await connect(card, { fetch: replay })).stream("go")) {
      const part = (event.artifactUpdate?.artifact ?? event.statusUpdate?.status.message)?.parts[0];
      if (part) texts.push(part.text ?? part.data.text);
      folded = task;
    }
    if (folded.artifacts[0].parts.length + (folded.history?.length ?? 0) !== EVENTS) throw new Error("Wrong task");
    return texts;
  },
};

let texts;

globalThis.readEvents = async (name, recording) => {
  texts = await clients[name](recordings[recording]);
};

/** Checks what was last read, and gives the number of events. */
globalThis.checkEvents = () => {
  if (texts.length !== EVENTS || texts.some((text, index) => text !== chunk(index))) throw new Error("Wrong text");
  return EVENTS;
};
