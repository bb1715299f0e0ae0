// The Worker comes back from a full stack and from a kill for CPU time.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { wrapping } from "../support/meter.mjs";
import { eventually, message, peer, stateOf, textOf, workerFor } from "./peer.mjs";

async function start(t, worker) {
  const server = await workerFor(t, worker, { edit: wrapping("faults.js") });
  return { server, fault: async (name) => (await fetch(`${server.url}/fault/${name}`)).json() };
}

async function underWay(agent, command) {
  const task = await agent.start(command);
  await eventually(async () => (await agent.get(task)).artifacts.length);
  return task;
}

for (const worker of ["scripted", "scripted-ts"]) {
  describe(worker, () => {
    test("after a kill for CPU time, no old callback runs, and tasks recover", async (t) => {
      const { server, fault } = await start(t, worker);
      const bob = peer(server, "/keyed", "bob");
      const resumable = await underWay(bob, "steps 20 100");
      const busy = await underWay(bob, "chunks 100000 1 8");
      await fault("terminate");
      // Only that task's timer calls into the instance before the supervisor looks.
      await eventually(async () => (await fault("none")).instances > 1);
      assert.equal(stateOf(await bob.settled(busy)), "FAILED");
      assert.equal((await bob.settled(resumable)).artifacts.length, 20);
      assert.equal((await fault("none")).instances, 2);
      assert.doesNotMatch(server.log, /RuntimeError|panicked/);

      await fault("terminate");
      assert.equal(stateOf(await bob.send("the first request after a kill")), "COMPLETED");
    });

    test("a command is given again only if the platform says that it may be", async (t) => {
      const { server, fault } = await start(t, worker);
      for (const [flags, status, calls] of [["retryable", 200, 2], ["remote", 503, 1], ["retryable/overloaded", 503, 1]]) {
        await fault(`unreachable/${flags}`);
        const response = await peer(server, "/keyed", "bob").request("message:send", message("hi"));
        assert.deepEqual([response.status, (await fault("none")).calls], [status, calls], flags);
      }
    });

    test("anonymous callers on Workers count by their zone", async (t) => {
      const { server } = await start(t, worker);
      const send = async (address, zone) => {
        const headers = { "Content-Type": "application/json", "CF-Connecting-IP": address, "CF-Worker": zone };
        const params = message("hold 60000", {}, { returnImmediately: true });
        return (await peer(server, "/edge-open").request("message:send", params, { headers })).status;
      };
      for (const [address, other] of [["2a06:98c0:3600::103", 200], ["192.0.2.1", 429]]) {
        for (const wanted of [200, 200, 200, 200, 429]) assert.equal(await send(address, "one.example"), wanted);
        assert.equal(await send(address, "other.example"), other);
      }
    });
  });
}

test("a TypeScript agent that fills the stack fails its own task, and no other", async (t) => {
  const { server, fault } = await start(t, "scripted-ts");
  const bob = peer(server, "/edge", "bob");
  const other = await bob.start("hold 600000");
  for (const way of ["write", "bytes", "artifact", "sleep", "write"]) {
    assert.equal(stateOf(await peer(server, "/edge", "alice").send(`overflow 0 ${way}`)), "FAILED", way);
  }
  assert.deepEqual([stateOf(await bob.get(other)), (await fault("none")).instances], ["WORKING", 1]);
});

test("a Rust agent that fills the stack fails its task, and the Worker goes on", async (t) => {
  const { server } = await start(t, "scripted");
  const bob = peer(server, "/keyed", "bob");
  const other = await underWay(bob, "steps 10 200");
  for (let round = 0; round < 3; round++) assert.equal(stateOf(await peer(server, "/edge", "alice").send("overflow")), "FAILED");
  assert.equal(stateOf(await bob.settled(other)), "COMPLETED");
});

test("half of a character fails no task, however it leaves a TypeScript agent", async (t) => {
  const { server } = await start(t, "scripted-ts");
  const [agent, mended] = [peer(server, "/edge", "alice"), "ab\ufffd"];
  const { artifacts, history, status } = await agent.send("half 0 complete");
  const parts = [{ text: mended }, { data: { [mended]: mended } }, { text: mended }];
  assert.deepEqual(artifacts, [{ artifactId: "a1-0", name: mended, description: mended, metadata: { [mended]: mended }, parts }]);
  assert.deepEqual([status.state, history.slice(1).map(textOf)], ["TASK_STATE_COMPLETED", [mended, mended]]);
  assert.equal(textOf((await agent.send("half 0 throw")).status.message), mended);
  assert.equal(textOf((await agent.call("message:send", message("half reply"))).message), mended);
});
