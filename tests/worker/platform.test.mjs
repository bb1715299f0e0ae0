import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { eventually, listen, message, peer, stateOf, textOf, watch, workerFor } from "./peer.mjs";

const finding = (task) => task.artifacts.at(-1).parts[0].data;

test("an agent reaches the Worker's bindings, beside the application's routes", async (t) => {
  const server = await workerFor(t);
  assert.equal(finding(await peer(server, "/open-probe").send("env GREETING")), "Hello from a binding");
  assert.equal(await (await fetch(`${server.url}/open/about`)).text(), "No such page");
});

for (const [stage, begin] of [["its headers", () => {}], ["its body", (response) => response.write("part")]]) {
  test(`a cancel aborts a fetch that waits for ${stage}`, async (t) => {
    let closed;
    const port = await listen(t, (_, response) => {
      closed = once(response, "close");
      begin(response);
    });
    const agent = peer(await workerFor(t), "/open-probe");
    const task = await agent.start(`fetch http://127.0.0.1:${port}/`);
    await eventually(() => Boolean(closed));
    assert.equal(stateOf(await agent.cancel(task)), "CANCELED");
    await closed;
  });
}

test("a file's URL is fetched within its size cap, and never from a private host", async (t) => {
  const asked = [];
  const port = await listen(t, (request, response) => {
    asked.push(request.url);
    if (request.url === "/endless") response.write("x".repeat(5000));
    else if (request.url === "/inward") response.writeHead(302, { Location: `https://127.0.0.1:${port}/private` }).end();
    else response.end("fetched");
  });
  const agent = peer(await workerFor(t), "/tight");
  const read = (url) => agent.send("", { parts: [{ text: "files" }, { url }] });
  assert.deepEqual(finding(await read(`https://loopback.example:${port}/file`)), ["fetched"]);
  for (const [url, cause] of [
    [`https://loopback.example:${port}/endless`, /limit of 1000 bytes/],
    [`https://loopback.example:${port}/inward`, /not an IP address/],
    [`http://127.0.0.1:${port}/private`, /https/],
  ]) {
    assert.match(textOf((await read(url)).status.message), cause);
  }
  assert.deepEqual(asked, ["/file", "/endless", "/inward"]);
});

test("the Rust client streams over its own transport inside a Worker", async (t) => {
  const server = await workerFor(t);
  const remote = finding(await peer(server, "/open-probe").send(`delegate ${server.url}/open`));
  assert.deepEqual([stateOf(remote), remote.artifacts.map(textOf)], ["COMPLETED", ["012"]]);
});

test("an application's route resumes a task whose stream stayed open", async (t) => {
  const server = await workerFor(t);
  const agent = peer(server, "/probe", "alice");
  const seen = await watch(await agent.stream("await-auth"));
  assert.equal(stateOf(await agent.settled(seen.task)), "AUTH_REQUIRED");
  await fetch(`${server.url}/app/resume?agent=probe&caller=alice&task=${seen.task.id}`);
  assert.deepEqual([await seen.ended, seen.chunks.length], [false, 1]);
  assert.equal(finding(await agent.get(seen.task)), "approved");
});

test("a durable sleep ends by its alarm, across a restart", async (t) => {
  const server = await workerFor(t);
  const agent = peer(server, "/probe", "alice");
  const task = await agent.start("nap 11000");
  await eventually(async () => (await agent.get(task)).artifacts.length);
  await server.restart();
  await eventually(() => server.log.includes("TASK_STATE_COMPLETED"));
  assert.deepEqual((await agent.get(task)).artifacts.map(({ name }) => name), ["before", "nap"]);
});

test("without its binding the Worker answers 503, and logs what to bind", async (t) => {
  const server = await workerFor(t, "scripted", { edit: (config) => config.replace('"A2A_TASKS"', '"MISNAMED"') });
  const refusal = await peer(server, "/open").refused("message:send", message("hi"), 503, /storage cannot be reached/);
  assert.equal(refusal.headers.get("Access-Control-Allow-Origin"), "*");
  await eventually(() => server.log.includes("A2aTasks as A2A_TASKS"));
});
