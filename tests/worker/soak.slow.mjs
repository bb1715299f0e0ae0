// Kills workerd again and again under load, and then checks that nothing was lost: `make soak`.
import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chunkText, eventually, listen, peer, stateOf, textOf, watch, workerFor } from "./peer.mjs";

const KILLS = 200;

test(`${KILLS} kills lose nothing`, async (t) => {
  const pushed = new Map();
  const port = await listen(t, async (request, response) => {
    const { statusUpdate } = await json(request).catch(() => ({}));
    if (statusUpdate) pushed.set(statusUpdate.taskId, stateOf(statusUpdate));
    response.end();
  });
  const taskPushNotificationConfig = { url: `http://127.0.0.1:${port}/` };
  const server = await workerFor(t);
  // The runs can write 1.2 GB, which is more than one caller may store.
  const agents = ["alice", "bob"].map((caller) => peer(server, "/keyed", caller));
  const runs = [];
  for (let kill = 0; kill < KILLS; kill += 1) {
    const agent = agents[kill < KILLS / 2 ? 0 : 1];
    for (const command of ["chunks 400 2 16", "chunks 3000 0 2000", "steps 6 60", "ask"]) {
      runs.push([agent, command, await watch(await agent.stream(command, {}, { taskPushNotificationConfig }))]);
    }
    await sleep((kill * 379) % 900);
    await server.restart();
  }

  const endings = {};
  for (const [agent, command, seen] of runs) {
    await seen.ended;
    const task = await agent.settled(seen.task);
    const [kind, count, , bytes] = command.split(" ");
    const stored = task.artifacts.map(textOf).join("");
    assert.ok(stored.startsWith(seen.chunks.join("")), `${task.id} lost what was seen`);
    if (kind === "steps") assert.deepEqual([stateOf(task), stored], ["COMPLETED", "012345"]);
    if (kind === "chunks") {
      const whole = chunkText(Number(count), Number(bytes));
      assert.ok(stateOf(task) === "COMPLETED" ? stored === whole : whole.startsWith(stored));
    }
    await eventually(() => pushed.get(task.id) === stateOf(task), 120);
    endings[`${kind} ${stateOf(task)}`] = (endings[`${kind} ${stateOf(task)}`] ?? 0) + 1;
  }
  for (const agent of agents) assert.equal((await agent.call("tasks")).totalSize, runs.length / 2);
  assert.ok(endings["chunks FAILED"] > 0, "no kill cut a run off");
  t.diagnostic(JSON.stringify(endings));
});
