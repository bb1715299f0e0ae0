// The scripted commands on the official JavaScript SDK.
import { randomUUID } from "node:crypto";
import {
  AgentCard,
  Message,
  Part,
  Task,
  TaskArtifactUpdateEvent,
  TaskStatusUpdateEvent,
} from "@a2a-js/sdk";
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from "@a2a-js/sdk/server";
import * as handlers from "@a2a-js/sdk/server/express";
import { DESCRIPTION, runCommand, serve } from "./javascript-hosting.mjs";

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
  const text = task ? "" : (parts.find((part) => "text" in part)?.text ?? "");
  if (text.startsWith("reply ")) {
    return bus.publish(
      AgentEvent.message(Message.fromJSON(agentMessage(text.slice("reply ".length), { contextId }))),
    );
  }
  const run = { contextId, canceled: false };
  runs.set(taskId, run);
  const status = { state: "TASK_STATE_SUBMITTED", timestamp: new Date().toISOString() };
  const history = [Message.toJSON(userMessage)];
  bus.publish(AgentEvent.task(task ?? Task.fromJSON({ id: taskId, contextId, status, history })));
  const textPart = (text) => ({ text });
  await runCommand(text, parts, { run, textPart, ...publisher(bus, { taskId, contextId }) });
}

async function cancelTask(taskId, bus) {
  const run = runs.get(taskId);
  run.canceled = true;
  publisher(bus, { taskId, contextId: run.contextId }).status("CANCELED");
}

await serve(handlers, (url) => {
  const supportedInterfaces = [
    { url: `${url}/rpc`, protocolBinding: "JSONRPC", protocolVersion: "1.0" },
    { url: `${url}/rest`, protocolBinding: "HTTP+JSON", protocolVersion: "1.0" },
  ];
  const card = AgentCard.fromJSON({ ...DESCRIPTION, supportedInterfaces });
  return new DefaultRequestHandler(card, new InMemoryTaskStore(), { execute, cancelTask });
});
