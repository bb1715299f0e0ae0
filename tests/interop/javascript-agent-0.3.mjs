// The scripted commands on the official JavaScript SDK of 0.3.
import { randomUUID } from "node:crypto";
import { DefaultRequestHandler, InMemoryTaskStore } from "a2a-js-sdk-0.3/server";
import * as handlers from "a2a-js-sdk-0.3/server/express";
import { DESCRIPTION, runCommand, serve } from "./javascript-hosting.mjs";

/** Each task's context and cancellation, which the SDK does not hand to `cancelTask`. */
const runs = new Map();

const textPart = (text) => ({ kind: "text", text });
const agentMessage = (text, ids) => ({ ...ids, kind: "message", messageId: randomUUID(), role: "agent", parts: [textPart(text)] });

function publisher(bus, ids) {
  return {
    status(name, text) {
      const state = name.toLowerCase().replace("_", "-");
      const status = { state, message: text && agentMessage(text, ids), timestamp: new Date().toISOString() };
      bus.publish({ ...ids, kind: "status-update", status, final: state !== "working" });
    },
    artifact(parts, flags) {
      bus.publish({ ...ids, ...flags, kind: "artifact-update", artifact: { artifactId: "output", parts } });
    },
  };
}

async function execute({ taskId, contextId, task, userMessage }, bus) {
  const text = task ? "" : (userMessage.parts.find((part) => part.kind === "text")?.text ?? "");
  if (text.startsWith("reply ")) return bus.publish(agentMessage(text.slice("reply ".length), { contextId }));
  const run = { contextId, canceled: false };
  runs.set(taskId, run);
  if (!task) bus.publish({ kind: "task", id: taskId, contextId, status: { state: "submitted" }, history: [userMessage] });
  await runCommand(text, userMessage.parts, { run, textPart, ...publisher(bus, { taskId, contextId }) });
}

async function cancelTask(taskId, bus) {
  const run = runs.get(taskId);
  run.canceled = true;
  publisher(bus, { taskId, contextId: run.contextId }).status("CANCELED");
}

await serve(handlers, (url) => {
  const additionalInterfaces = [{ url: `${url}/rest`, transport: "HTTP+JSON" }];
  const card = { ...DESCRIPTION, protocolVersion: "0.3.0", url: `${url}/rpc`, additionalInterfaces };
  return new DefaultRequestHandler(card, new InMemoryTaskStore(), { execute, cancelTask });
});
