// The scripted commands on the official JavaScript SDK. Prints its URL, and stops when stdin closes.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import {
  AgentCard,
  Message,
  Part,
  Task,
  TaskArtifactUpdateEvent,
  TaskStatusUpdateEvent,
} from "@a2a-js/sdk";
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from "@a2a-js/sdk/server";
import {
  UserBuilder,
  agentCardHandler,
  jsonRpcHandler,
  restHandler,
} from "@a2a-js/sdk/server/express";
import express from "express";

/** Each task's context and cancellation, which the SDK does not hand to `cancelTask`. */
const runs = new Map();

const agentMessage = (text, ids) => ({
  ...ids,
  messageId: randomUUID(),
  role: "ROLE_AGENT",
  parts: [{ text }],
});

function publisher(bus, ids) {
  return {
    status(state, text) {
      const message = text && agentMessage(text, ids);
      const status = { state: `TASK_STATE_${state}`, message, timestamp: new Date().toISOString() };
      bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ ...ids, status })));
    },
    artifact(parts, flags) {
      const update = { ...ids, ...flags, artifact: { artifactId: "output", parts } };
      bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON(update)));
    },
  };
}

async function execute({ taskId, contextId, task, userMessage }, bus) {
  const parts = userMessage.parts.map(Part.toJSON);
  const text = parts.find((part) => "text" in part)?.text ?? "";
  const [command, ...words] = task ? [] : text.split(" ");
  if (command === "reply") {
    return bus.publish(
      AgentEvent.message(Message.fromJSON(agentMessage(words.join(" "), { contextId }))),
    );
  }
  const run = { contextId, canceled: false };
  runs.set(taskId, run);
  const status = { state: "TASK_STATE_SUBMITTED", timestamp: new Date().toISOString() };
  const history = [Message.toJSON(userMessage)];
  bus.publish(AgentEvent.task(task ?? Task.fromJSON({ id: taskId, contextId, status, history })));
  const publish = publisher(bus, { taskId, contextId });
  publish.status("WORKING");
  if (command === "ask") return publish.status("INPUT_REQUIRED", "What next?");
  if (command === "fail") return publish.status("FAILED", "Failed, as asked");
  if (command === "chunks") {
    const [count, delayMs, size] = words.map(Number);
    for (let index = 0; index < count; index++) {
      if (index > 0) await sleep(delayMs);
      if (run.canceled) return;
      publish.artifact([{ text: String(index).padEnd(size) }], {
        append: index > 0,
        lastChunk: index === count - 1,
      });
    }
  } else {
    publish.artifact(parts);
  }
  publish.status("COMPLETED");
}

async function cancelTask(taskId, bus) {
  const run = runs.get(taskId);
  run.canceled = true;
  publisher(bus, { taskId, contextId: run.contextId }).status("CANCELED");
}

const app = express();
const server = app.listen(0, "127.0.0.1");
await once(server, "listening");
const url = `http://127.0.0.1:${server.address().port}`;

const card = AgentCard.fromJSON({
  name: "JavaScript SDK agent",
  description: "Follows scripted commands.",
  version: "1.0.0",
  supportedInterfaces: [
    { url: `${url}/rpc`, protocolBinding: "JSONRPC", protocolVersion: "1.0" },
    { url: `${url}/rest`, protocolBinding: "HTTP+JSON", protocolVersion: "1.0" },
  ],
  capabilities: { streaming: true, pushNotifications: true },
  defaultInputModes: ["*/*"],
  defaultOutputModes: ["*/*"],
  skills: [{ id: "script", name: "Script", description: "Obeys.", tags: ["test"] }],
});
const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), {
  execute,
  cancelTask,
});
const options = { requestHandler, userBuilder: UserBuilder.noAuthentication };
app.use("/.well-known/agent-card.json", agentCardHandler({ agentCardProvider: requestHandler }));
app.use("/rpc", jsonRpcHandler(options));
app.use("/rest", restHandler(options));

process.stdin.on("end", () => process.exit()).resume();
console.log(url);
