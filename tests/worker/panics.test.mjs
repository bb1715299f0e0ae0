import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "a2a-edge";
import { eventually, message, peer, stateOf, textOf, workerFor } from "./peer.mjs";

test("a panic fails its own task, and a blocking send returns it", async (t) => {
  const server = await workerFor(t);
  const agent = peer(server, "/probe", "alice");
  for (const command of ["panic", "panic-in-reply", "panic-in-step", "panic"]) {
    const response = await agent.request("message:send", message(command), { signal: AbortSignal.timeout(5000) });
    const { task } = await response.json();
    assert.equal(stateOf(task), "FAILED", command);
    assert.equal(textOf(task.status.message), "The agent failed while working on this task.");
    assert.deepEqual(task.artifacts.map(textOf), command === "panic-in-step" ? ["kept"] : []);
    assert.equal(stateOf(await agent.send("still alive")), "COMPLETED");
  }
  assert.equal((await agent.call("tasks")).totalSize, 8);
  assert.match(server.log, /scripted panic/);
});

const causes = {
  "an agent's panic": async (agent) => assert.equal(stateOf(await agent.send("panic")), "FAILED"),
  "a trap": async (agent) => assert.equal(stateOf(await agent.send("trap")), "FAILED"),
  "an uncaught exception": async (agent) => assert.equal(stateOf(await agent.send("throw")), "FAILED"),
  "a panic in a route": async (_, server) => assert.equal((await fetch(`${server.url}/panic`)).status, 503),
};

for (const [cause, strike] of Object.entries(causes)) {
  test(`after ${cause}, other runs recover as after a crash, and their clients are told`, async (t) => {
    const server = await workerFor(t);
    const client = await connect(`${server.url}/keyed`, { auth: "bob-key" });
    const latest = [];
    const following = ["chunks 100000 20 8", "steps 10 300"].map(async (command, index) => {
      for await (const { task } of client.stream(command)) latest[index] = task;
    });
    const blocking = client.send("steps 10 300");
    await eventually(() => latest[0]?.artifacts?.length && latest[1]?.artifacts?.length);
    const seen = textOf(latest[0].artifacts[0]);

    await strike(peer(server, "/probe", "alice"), server);
    await Promise.all(following);
    assert.equal(stateOf(latest[0]), "FAILED");
    assert.ok(textOf(latest[0].artifacts[0]).startsWith(seen));
    for (const task of [latest[1], (await blocking).task]) {
      assert.deepEqual([stateOf(task), task.artifacts.map(textOf).join("")], ["COMPLETED", "0123456789"]);
    }
  });
}
