// Steps, events and the application's calls in TypeScript, on workerd. tests/scenarios has the engine's rules.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { connect } from "a2a-edge";
import { reaches, start, stateOf, until } from "../agents/support.mjs";
import { startWorkerd } from "../support/workerd.mjs";
import { appOf, reportOf } from "./support.mjs";

const server = await startWorkerd("durable", { flags: ["--experimental"] });
after(() => server.stop());
const agent = await connect(server.url, { auth: "alice-key" });

const app = appOf(server);
const logged = (kind) => [...server.log.matchAll(new RegExp(`^${kind} (.*)$`, "gm"))].map(([, rest]) => rest);
const notes = (id) => logged(`note ${id}`);

async function answerAndFinish(id) {
  await reaches(agent, id, "INPUT_REQUIRED");
  await agent.send("yes", { taskId: id });
  return reaches(agent, id, "COMPLETED");
}

test("a task waits for an event through a SIGKILL, and one that was sent before the wait arrives", async () => {
  const id = await start(agent, "events");
  await app("sendEvent", id, "late", { order: 7 }, { id: "once" });
  await app("sendEvent", id, "late", "a repeat", { id: "once" });
  await until(async () => (await app("get", id, { internals: true })).internals.phase === "sleeping");
  await server.restart();
  assert.equal(stateOf(await app("get", id)), "WORKING");
  await app("sendEvent", id, "early");
  const task = await reaches(agent, id, "COMPLETED");
  assert.deepEqual(reportOf(task), [null, { order: 7 }, true]);
  assert.deepEqual(task.history.map(({ parts }) => parts[0].text), ["events", "Waiting"]);
  assert.deepEqual(await app("sendEvent", id, "late"), { refused: "UNSUPPORTED_OPERATION" });
});

test("errors advise their step, and a rerun catches the same ones without running it", async () => {
  const id = await start(agent, "errors");
  await answerAndFinish(id);
  const caught = JSON.stringify([["TypeError", "bad", false, 502], ["Failure", "Declined", true, null], ["StepError", "busy", false, null], { code: 7 }]);
  await until(() => notes(id).length >= 9);
  assert.deepEqual(notes(id), ["typed 1", "typed 2", "public 1", "advised 1", "advised 2", "plain 1", "plain 2", caught, caught]);
});

test("a timeout aborts the step's signal and not the turn's, and what the step does later is refused", async () => {
  const { task } = await agent.send("timeout");
  assert.deepEqual([reportOf(task), task.artifacts.length], ["TimeoutError", 1]);
  await until(() => notes(task.id).length === 2);
  assert.deepEqual(new Set(notes(task.id)), new Set(["TimeoutError refused false"]));
});

test("the turn writes while a step runs, and each race has the same winner on a rerun", async () => {
  const id = await start(agent, "race");
  await until(() => notes(id).length === 1);
  await app("sendEvent", id, "release");
  const task = await answerAndFinish(id);
  await until(() => notes(id).length === 2);
  assert.equal(notes(id)[1], notes(id)[0]);
  assert.match(notes(id)[0], /^sleep /);
  assert.equal(task.artifacts[0].parts[0].text, "Still working.");
  assert.match(reportOf(task), /only in the step that started it/);
});

test("a question times out", async () => {
  assert.equal(reportOf(await reaches(agent, await start(agent, "deadline"), "COMPLETED")), true);
});

test("the application reads a failure's cause, lists, cancels and exports, and the hook hears of it", async () => {
  const [{ task: failed }, { task: asking }] = [await agent.send("fail"), await agent.send("ask")];
  const { internals, ...task } = await app("get", failed.id, { internals: true });
  assert.doesNotMatch(JSON.stringify(task), /secret/);
  assert.match(internals.cause, /^Error: secret cause\n +at /);
  assert.deepEqual(internals.steps.map(({ path, status, attempts }) => [path, status, attempts.length]), [[["charge"], "failed", 2]]);
  assert.deepEqual((await app("list", { status: "TASK_STATE_FAILED" })).tasks.map(({ id }) => id), [failed.id]);
  assert.deepEqual(await app("list", { pageSize: -1 }), { refused: "INVALID_PARAMS" });
  assert.equal(stateOf(await app("cancel", asking.id)), "CANCELED");
  const lines = (await (await fetch(`${server.url}/app/export`)).text()).trimEnd().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual(lines.find((line) => line.task?.id === failed.id).task, task);

  const changes = () => logged("change").map((line) => JSON.parse(line)).filter(({ taskId }) => taskId === asking.id);
  await until(() => changes().length === 3);
  assert.deepEqual(changes().map(({ state, caller, hasEnv }) => [state.slice(11), caller.name, hasEnv]), ["WORKING", "INPUT_REQUIRED", "CANCELED"].map((state) => [state, "alice", true]));
});

test("a misspelt option of a step is named", async () => {
  const { task } = await agent.send("bad-option");
  assert.match((await app("get", task.id, { internals: true })).internals.cause, /unknown field `retry`/);
});

test("turns, steps, delegations and webhooks have spans, with no content", async (context) => {
  const receiver = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
  context.after(() => receiver.close());
  await once(receiver, "listening");
  const { task } = await agent.send("traced", { taskPushNotificationConfig: { url: `http://127.0.0.1:${receiver.address().port}/secret` } });
  const all = () => logged("span").map((line) => JSON.parse(line));
  const own = () => Object.fromEntries(all().filter((span) => span["a2a.task.id"] === task.id).map((span) => [span.name, span]));
  const spans = await until(() => Object.keys(own()).length === 6 && own());
  assert.deepEqual(
    ["step outer", "step inner", "step broken", "delegate helper"].map((name) => [spans[name].parent, spans[name]["error.type"]]),
    [["invoke_agent default", undefined], ["step outer", undefined], ["invoke_agent default", "failure"], ["invoke_agent default", undefined]],
  );
  assert.ok(all().some(({ name, parent }) => name === "fetch" && parent === "step inner"));
  assert.equal(spans["invoke_agent default"]["gen_ai.conversation.id"], task.contextId);
  assert.equal(spans.webhook["http.response.status_code"], 200);
  assert.doesNotMatch(JSON.stringify(spans), /secret|traced/);
});

test("the application's route knows the caller, and wrong keys are limited", async () => {
  const me = (key, address) => fetch(`${server.url}/app/me`, { headers: { Authorization: `Bearer ${key}`, "CF-Connecting-IP": address } });
  assert.deepEqual(await (await me("bob-key", "192.0.2.1")).json(), { name: "bob", scopes: [], tenants: [], claims: {} });
  const statuses = [];
  for (const key of ["a", "b", "c", "bob-key"]) statuses.push((await me(key, "192.0.2.1")).status);
  assert.deepEqual([...statuses, (await me("bob-key", "192.0.2.2")).status], [401, 401, 429, 429, 200]);
});
