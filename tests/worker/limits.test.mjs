import assert from "node:assert/strict";
import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { chunkText, eventually, listen, message, peer, stateOf, textOf, watch, workerFor } from "./peer.mjs";

const MIB = 1 << 20;

/** A request that stays open, and whose response nobody reads unless the test does. */
function openPost(t, url, headers = {}) {
  const request = httpRequest(url, { method: "POST", headers: { "Content-Type": "application/json", ...headers } });
  request.on("error", () => {});
  t.after(() => request.destroy());
  return request;
}

test("a request past 8 MiB is refused before it has all arrived", async (t) => {
  const server = await workerFor(t);
  for (const [headers, sent] of [[{ "Content-Length": 8 * MIB + 1 }, 1], [{}, 8 * MIB + 1]]) {
    const request = openPost(t, `${server.url}/open/a2a`, headers);
    request.write(Buffer.alloc(sent, " "));
    const [response] = await once(request, "response");
    assert.equal(response.statusCode, 413);
    assert.match((await json(response)).error.message, /8388608 bytes/);
  }
  const large = "x".repeat(8 * MIB - 200);
  assert.ok(textOf((await peer(server, "/open").send(large)).artifacts[0]) === large);
});

test("JSON may nest 64 deep", async (t) => {
  const agent = peer(await workerFor(t), "/open");
  const nested = (depth) => JSON.parse("[".repeat(depth) + "]".repeat(depth));
  const parts = (depth) => ({ parts: [{ data: nested(depth - 4) }] });
  assert.deepEqual((await agent.send("", parts(64))).artifacts[0].parts, parts(64).parts);
  await agent.refused("message:send", message("", parts(65)), 400, /64/);
});

test("a 30 MiB task streams, is stored and reads back whole, and one past 32 MiB fails", async (t) => {
  const server = await workerFor(t);
  const agent = peer(server, "/keyed", "alice");
  const seen = await watch(await agent.stream(`chunks 480 0 ${MIB / 16}`));
  assert.equal(await seen.ended, false);
  const whole = chunkText(480, MIB / 16);
  assert.ok(seen.chunks.join("") === whole);
  await server.restart();
  const task = await agent.get(seen.task);
  assert.ok(stateOf(task) === "COMPLETED" && textOf(task.artifacts[0]) === whole);
  const { tasks } = await agent.call("tasks?includeArtifacts=true");
  assert.ok(textOf(tasks[0].artifacts[0]) === whole);

  const failed = await agent.send(`chunks 33 0 ${MIB}`);
  assert.match(textOf(failed.status.message), /limit of 33554432 bytes/);
  assert.deepEqual([stateOf(failed), failed.artifacts[0].parts.length], ["FAILED", 31]);
  const { bytes } = await (await fetch(`${server.url}/memory`)).json();
  assert.ok(bytes < 24 * MIB, `no task is held whole, yet WebAssembly has ${bytes} bytes`);
});

test("a message that would overfill its task is refused, and the task stays", async (t) => {
  const agent = peer(await workerFor(t), "/tight");
  const task = await agent.send("ask");
  await agent.refused("message:send", message("x".repeat(100_000), { taskId: task.id }), 413, /100000 bytes/);
  assert.deepEqual(await agent.get(task), task);
});

test("running tasks and run time are capped", async (t) => {
  const agent = peer(await workerFor(t), "/tight");
  const running = await Promise.all([agent.start("chunks 100 1000 1"), agent.start("chunks 100 1000 1")]);
  const refusal = await agent.refused("message:send", message("hi"), 429, /2 running tasks/);
  assert.ok(refusal.headers.has("Retry-After"));
  const headers = { "Content-Type": "application/json", "CF-Connecting-IP": "192.0.2.7" };
  assert.equal((await agent.request("message:send", message("hi"), { headers })).status, 200);
  for (const task of running) {
    assert.match(textOf((await agent.settled(task)).status.message), /time limit of 5 seconds/);
  }
  assert.equal(stateOf(await agent.send("hi")), "COMPLETED");
});

test("subscribers and push configs are capped", async (t) => {
  const agent = peer(await workerFor(t), "/tight");
  const task = await agent.send("ask");
  const subscribe = `tasks/${task.id}:subscribe`;
  const streams = await Promise.all([1, 2, 3].map(() => agent.request(subscribe, {})));
  await agent.refused(subscribe, {}, 429, /3 open streams/);
  await Promise.all(streams.map((response) => response.text()));
  assert.equal((await agent.request(subscribe, {})).status, 200);

  const [configs, url] = [`tasks/${task.id}/pushNotificationConfigs`, "https://hooks.example/"];
  for (const id of ["a", "b", "a"]) await agent.call(configs, { id, url });
  await agent.refused(configs, { id: "c", url }, 429, /2 push configurations/);
});

test("a full object refuses new tasks and finishes those that it has", async (t) => {
  const server = await workerFor(t);
  const agent = peer(server, "/quota", "alice");
  const paused = await agent.send("ask");
  const filler = await agent.send("chunks 12 0 100000");
  assert.equal(stateOf(filler), "COMPLETED");
  await agent.refused("message:send", message("hi"), 429, /quota of 1048576 bytes/);
  assert.equal(stateOf(await agent.send("blue", { taskId: paused.id })), "COMPLETED");
  assert.equal(stateOf(await peer(server, "/quota", "bob").send("hi")), "COMPLETED");
  await fetch(`${server.url}/app/delete?agent=quota&caller=alice&task=${filler.id}`);
  assert.equal(stateOf(await agent.send("hi")), "COMPLETED");
});

// `/stall` allows one subscriber, so another gets in only once the first has been dropped.
const getsIn = (agent, task) => async () => {
  const response = await agent.request(`tasks/${task.id}:subscribe`, {});
  await response.body.cancel();
  return response.ok;
};

test("a stalled subscriber is dropped, and the task goes on", async (t) => {
  const server = await workerFor(t);
  const agent = peer(server, "/stall", "alice");
  const task = await agent.send("ask");
  const request = openPost(t, `${server.url}/stall/a2a/tasks/${task.id}:subscribe`, { Authorization: "Bearer alice-key" });
  const [stalled] = await once(request.end(), "response");
  await agent.refused(`tasks/${task.id}:subscribe`, {}, 429, /1 open streams/);
  const other = await agent.start("chunks 1000 100 1");
  await agent.start("x".repeat(7 * MIB), { taskId: task.id });
  await eventually(getsIn(agent, other), 30);
  assert.equal(stateOf(await agent.settled(task)), "COMPLETED");
  await assert.rejects(once(stalled.resume(), "end"), /aborted/);
});

test("a subscriber who leaves frees its place", async (t) => {
  const agent = peer(await workerFor(t), "/stall", "alice");
  const task = await agent.start("chunks 1000 100 1");
  for (let visit = 0; visit < 3; visit += 1) await eventually(getsIn(agent, task), 10);
});

test("a silent webhook is timed out and given up, and a redirect is not followed", async (t) => {
  const paths = new Set();
  const port = await listen(t, (request, response) => {
    paths.add(request.url);
    if (request.url === "/moved") response.writeHead(307, { Location: "/elsewhere" }).end();
  });
  const server = await workerFor(t);
  for (const path of ["silent", "moved"]) {
    const taskPushNotificationConfig = { url: `http://127.0.0.1:${port}/${path}` };
    assert.equal(stateOf(await peer(server, "/tight").send("hi", {}, { taskPushNotificationConfig })), "COMPLETED");
  }
  for (const cause of ["no answer in time", "HTTP 307"]) {
    await eventually(() => server.log.split("\n").some((line) => line.includes("webhook_abandoned") && line.includes(cause)));
  }
  assert.deepEqual([...paths].sort(), ["/moved", "/silent"]);
});
