// Our Worker's choice of a version, one task in several dialects, and the limits of translation.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startWorkerd } from "../support/workerd.mjs";
import { startPackedClient } from "./clients.mjs";
import { startReceiver } from "./receiver.mjs";
import { LONG_RUN, request, stateOf } from "./scenarios.mjs";

let worker, client, grpcWeb;
before(async () => {
  client = await startPackedClient();
  worker = await startWorkerd();
  ({ grpcWeb } = await client.load("a2a-edge/grpc-web"));
});
after(() => Promise.all([worker?.stop(), client?.stop()]));

const connect = (options) => client.library.connect(`${worker.url}/open`, options);
const old = (binding) => connect({ binding, protocolVersion: "0.3" });
const translated = () => Promise.all([old("JSONRPC"), old("HTTP+JSON"), connect({ binding: grpcWeb })]);

function post(path, body, headers) {
  const init = { method: "POST", headers: { "Content-Type": "application/json", ...headers } };
  return fetch(worker.url + path, { ...init, body: JSON.stringify(body) });
}
const rpc = (path, method, params, headers) => post(path, { jsonrpc: "2.0", id: 7, method, params }, headers);

test("with no version, the method or the route decides", async () => {
  for (const headers of [{}, { "A2A-Version": "" }]) {
    const result = async (method) => (await (await rpc("/open/a2a", method, request("Hi"), headers)).json()).result;
    assert.equal((await result("message/send")).status.state, "completed");
    assert.equal((await result("SendMessage")).task.status.state, "TASK_STATE_COMPLETED");
    const sent = async (path) => (await (await post(path, request("Hi"), headers)).json()).task.history[0];
    assert.deepEqual((await sent("/open/a2a/v1/message:send")).content, [{ text: "Hi" }]);
    assert.deepEqual((await sent("/open/a2a/message:send")).parts, [{ text: "Hi" }]);
  }
});

test("a stated version decides, and a method of the other is told so", async () => {
  const answer = async (version, method) => (await rpc("/open/a2a", method, request("Hi"), { "A2A-Version": version })).json();
  assert.equal((await answer("0.3.0", "message/send")).result.kind, "task");
  assert.equal((await (await rpc("/open/a2a?A2A-Version=0.3", "message/send", request("Hi"))).json()).result.kind, "task");
  for (const [version, method, code, words] of [
    ["0.3", "SendMessage", -32601, /send A2A-Version: 1\.0/],
    ["1.0", "message/send", -32009, /In 1\.0 it is SendMessage/],
    ["9.0", "message/send", -32009, /Supported: 1\.0, 0\.3/],
  ]) {
    const { id, error } = await answer(version, method);
    assert.deepEqual([id, error.code], [7, code]);
    assert.match(error.message, words);
  }
});

test("the card has the members of 0.3 unless the caller or the operator wants 1.0 alone, and caches are told", async () => {
  const get = (headers) => fetch(`${worker.url}/open/.well-known/agent-card.json`, { headers });
  const [both, strict] = [await get(), await get({ "A2A-Version": "1.0" })];
  assert.equal(both.headers.get("Vary"), "A2A-Version");
  assert.notEqual(both.headers.get("ETag"), strict.headers.get("ETag"));
  assert.deepEqual([(await both.json()).url, (await strict.json()).url], [`${worker.url}/open/a2a`, undefined]);
  assert.equal((await (await fetch(`${worker.url}/tck/.well-known/agent-card.json`)).json()).url, undefined);
});

test("0.3 keeps its name for the extensions header, and a refusal keeps its challenge", async () => {
  const extension = "urn:a2a:tck:required-extension";
  const served = await rpc("/tck-extension/a2a", "message/send", request("Hi"), { "X-A2A-Extensions": extension });
  assert.deepEqual([served.headers.get("X-A2A-Extensions"), (await served.json()).result.kind], [extension, "task"]);
  const refused = await post("/keyed/a2a/v1/message:send", request("Hi"));
  assert.deepEqual([refused.status, (await refused.json()).code], [401, -32000]);
  assert.match(refused.headers.get("WWW-Authenticate"), /^Bearer/);
});

test("a task made in one dialect is continued and read in each other", async () => {
  const agents = [await connect(), ...(await translated())];
  for (const [index, maker] of agents.entries()) {
    const { id } = (await maker.send("ask")).task;
    const { task } = (await Array.fromAsync(agents.at(index - 1).stream("Paris", { taskId: id }))).at(-1);
    assert.deepEqual([task.status.state, task.artifacts[0].parts], ["TASK_STATE_COMPLETED", [{ text: "Paris" }]]);
    const parts = [{ raw: "AP8=", filename: "a.bin" }, { data: null }];
    const echo = (await maker.send(parts)).task;
    assert.deepEqual(echo.artifacts[0].parts, parts);
    for (const reader of agents) assert.deepEqual([await reader.getTask(id), await reader.getTask(echo.id)], [task, echo]);
  }
});

test("each webhook of one task gets the version that it was last made in", async (t) => {
  const [current, earlier] = [await connect(), await old("JSONRPC")];
  const { id: taskId } = (await current.send("ask")).task;
  const [asEvents, asTasks] = [await startReceiver(t), await startReceiver(t)];
  await earlier.createPushConfig({ taskId, id: "new", url: asEvents.url });
  await current.createPushConfig({ taskId, id: "new", url: asEvents.url });
  await earlier.createPushConfig({ taskId, id: "old", url: asTasks.url });
  await current.send("Paris", { taskId });
  assert.equal((await (await asEvents.next()).json()).statusUpdate.taskId, taskId);
  const delivery = await asTasks.next();
  assert.deepEqual([delivery.headers.get("A2A-Version"), (await delivery.json()).kind], ["0.3", "task"]);
});

test("past 16 MiB a task streams, is refused whole, and is pushed without its output", async (t) => {
  const receiver = await startReceiver(t);
  const config = { url: receiver.url, token: "hook-token" };
  const agents = await translated();
  const { task } = (await Array.fromAsync(agents[0].stream("chunks 17 0 1048576", { taskPushNotificationConfig: config }))).at(-1);
  assert.equal(client.library.textOf(task.artifacts[0]).length, 17 << 20);
  for (const agent of agents) {
    await assert.rejects(agent.getTask(task.id), { code: "TOO_LARGE", message: /16777216 bytes.*ask in A2A 1\.0/ });
  }
  let event = {};
  while (stateOf(event) !== "TASK_STATE_COMPLETED") {
    ({ event } = await client.library.receiveNotification(await receiver.next(), config));
  }
  assert.deepEqual([event.task.id, event.task.artifacts], [task.id, undefined]);
});

test("gRPC-Web text is answered in text, and plain gRPC is told what it needs", async () => {
  const id = randomUUID();
  const frame = Buffer.from([0, 0, 0, 0, id.length + 2, 0x12, id.length, ...Buffer.from(id)]);
  const getTask = (type, body) =>
    fetch(`${worker.url}/open/a2a/lf.a2a.v1.A2AService/GetTask`, { method: "POST", headers: { "Content-Type": type }, body });
  const text = await getTask("application/grpc-web-text", frame.toString("base64"));
  assert.equal(text.headers.get("Content-Type"), "application/grpc-web-text+proto");
  assert.match(atob(await text.text()), new RegExp(`^\x80.{4}grpc-status: 5\r\ngrpc-message: .*${id}`, "s"));
  const plain = await getTask("application/grpc", frame);
  assert.equal(plain.status, 415);
  assert.match((await plain.json()).error.message, /needs a translating front end/);
});

test("a fetch option is called unbound, whatever wraps it", async () => {
  for (const binding of ["JSONRPC", grpcWeb]) {
    const receivers = [];
    function watched(url, init) {
      receivers.push(this);
      return fetch(url, init);
    }
    await (await connect({ binding, fetch: watched })).send("Hello");
    assert.deepEqual(receivers, [undefined, undefined]);
  }
});

test("a caller that leaves a translated stream frees its place", async () => {
  // This mount allows one subscriber.
  const at = (options) => client.library.connect(`${worker.url}/stall`, { auth: "alice-key", ...options });
  const owner = await at();
  const { task } = await owner.send(LONG_RUN, { returnImmediately: true });
  for (const options of [{ protocolVersion: "0.3" }, { binding: grpcWeb }, {}]) {
    const agent = await at(options);
    const streamsOnce = async () => {
      for await (const update of agent.subscribe(task.id)) return update;
    };
    const unlessFull = (error) => assert.equal(error.code, "RESOURCE_EXHAUSTED");
    while (!(await streamsOnce().catch(unlessFull))) await sleep(50);
  }
  assert.equal((await owner.cancelTask(task.id)).status.state, "TASK_STATE_CANCELED");
});
