import assert from "node:assert/strict";
import { after, test } from "node:test";
import { apiKey, bearer, eventually, message, startAgents } from "./support.mjs";

const agents = await startAgents();
after(() => agents.stop());

const trace = () => `00-${crypto.randomUUID().replaceAll("-", "")}-${"b".repeat(16)}-01`;
const lines = () => agents.log.split("\n").slice(0, -1).filter((line) => line.startsWith("{")).map((line) => JSON.parse(line));

/** The log is in order, so once a later request shows in it, all that came before has. */
async function linesOf(traceparent) {
  const marker = trace();
  await agents.at("header", { traceparent: marker }).send("");
  await eventually(() => agents.log.includes(marker));
  return lines().filter((line) => line.traceparent === traceparent);
}

test("a request and each change of state that it causes get one line each, tied together by ids", async () => {
  const traceparent = trace();
  const bob = agents.at("tenants", { ...bearer("bob-key"), traceparent });
  const task = await bob.task("ask", { messageId: "first" });
  await bob.call("CancelTask", { id: task.id });

  const written = await linesOf(traceparent);
  const [send, cancel] = written.filter((line) => line.event === "request").map((line) => line.request);
  assert.notEqual(send, cancel);
  const who = { agent: "trust-tenants", caller: "bob", tenant: "acme", traceparent };
  const state = (request, name) => ({ event: "state", ...who, request, task: task.id, context: task.contextId, state: `TASK_STATE_${name}` });
  assert.deepEqual(written, [
    state(send, "WORKING"),
    state(send, "INPUT_REQUIRED"),
    { event: "request", ...who, request: send, operation: "SendMessage", message: "first", status: 200 },
    state(cancel, "CANCELED"),
    { event: "request", ...who, request: cancel, operation: "CancelTask", task: task.id, status: 200 },
  ]);
});

test("a refusal gets one line, whether the Worker or an object makes it", async () => {
  const traceparent = trace();
  const as = (name) => agents.at("header", { ...apiKey(name), traceparent }, "HTTP+JSON");
  await as("eve").send("hi");
  await as("bob").send("hi", { metadata: { skill: "book" } });
  await as("bob").call("GetTask", { id: `t1-0-${"0".repeat(32)}` });
  await as("bob").call("ListTasks");
  assert.deepEqual((await linesOf(traceparent)).map(({ caller, status, error }) => [caller, status, error]), [
    [undefined, 401, "UNAUTHENTICATED"],
    ["bob", 403, "PERMISSION_DENIED"],
    ["bob", 404, "TASK_NOT_FOUND"],
    ["bob", 200, undefined],
  ]);
});

test("no line holds a credential, a message's content or a malformed trace", async () => {
  const configuration = { taskPushNotificationConfig: { url: "https://hooks.example/private-path", token: "private-token" } };
  const caller = agents.at("query", { traceparent: "private-trace" });
  const said = { ...message("private-words", { metadata: { note: "private-note" } }), configuration };
  assert.equal((await caller.call("SendMessage", said, "?key=alice-key")).status, 200);
  await caller.call("SendMessage", said, "?key=private-guess");
  await caller.call("private-method", {}, "?key=alice-key");
  await linesOf();
  assert.equal(lines().filter((line) => line.agent === "trust-query" && line.event === "request").length, 3);
  assert.doesNotMatch(agents.log, /private-|alice-key|bob-key/);
});

test("an agent without authentication writes none", async () => {
  await agents.at("approving").task("hi");
  await linesOf();
  assert.doesNotMatch(agents.log, /trust-approving/);
});
