import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { eventually, peer, stateOf, workerFor } from "./peer.mjs";

/** Stops the Worker, and counts the objects that have any table of ours. */
async function storedObjects(server) {
  await server.kill();
  const withTables = globSync(join(server.state, "*/*.sqlite")).filter((path) => {
    using database = new DatabaseSync(path);
    return database.prepare("SELECT 1 FROM sqlite_master WHERE name = 'a2a_object'").get();
  });
  await server.start();
  return withTables.length;
}

test("finished and paused tasks expire, and their object frees its storage", async (t) => {
  const server = await workerFor(t);
  const agent = peer(server, "/brief", "alice");
  const [finished] = [await agent.send("done"), await agent.send("ask")];
  assert.equal((await agent.call("tasks")).totalSize, 2);
  await eventually(async () => (await agent.call("tasks")).totalSize === 0);
  await agent.refused(`tasks/${finished.id}`, undefined, 404, /No task/);
  assert.equal(stateOf(await peer(server, "/keyed", "alice").send("kept")), "COMPLETED");
  assert.equal(await storedObjects(server), 1);
});

test("the application deletes a task, or all of a caller's data", async (t) => {
  const server = await workerFor(t);
  const [alice, bob] = [peer(server, "/sharded", "alice"), peer(server, "/sharded", "bob")];
  const act = async (path) => (await fetch(`${server.url}/app/${path}&agent=sharded&caller=alice`)).status;
  const tasks = await Promise.all(Array.from({ length: 12 }, () => alice.start("chunks 1000 100 1")));
  const kept = await bob.send("kept");
  assert.deepEqual([await act(`delete?task=${tasks[0].id}`), await act(`delete?task=${kept.id}`)], [200, 404]);
  assert.equal((await alice.call("tasks")).totalSize, 11);
  assert.equal(await act("delete-all?"), 200);
  assert.equal((await alice.call("tasks")).totalSize, 0);

  const afterwards = await alice.send("chunks 2 100 1");
  assert.equal(await storedObjects(server), 2);
  assert.deepEqual([await alice.get(afterwards), await bob.get(kept)], [afterwards, kept]);
});

test("an invented id creates no table", async (t) => {
  const server = await workerFor(t);
  await peer(server, "/open").refused(`tasks/t1-3-${"a".repeat(32)}:cancel`, {}, 404, /No task/);
  assert.equal(await storedObjects(server), 0);
});

test("after a raise from 1 shard to 4, every task and context is found whole", async (t) => {
  t.after(() => delete process.env.ALICE_SHARDS);
  process.env.ALICE_SHARDS = "1";
  const server = await workerFor(t);
  const agent = peer(server, "/sharded", "alice");
  const old = [];
  for (let index = 0; index < 16; index += 1) {
    old.push(await agent.send("ask", { contextId: index % 2 ? `named ${index}` : undefined }));
  }
  assert.equal(await storedObjects(server), 1);

  process.env.ALICE_SHARDS = "4";
  await server.restart();
  for (const task of old) {
    const { contextId } = task;
    const remembered = await agent.send("context", { contextId });
    assert.deepEqual(remembered.artifacts[0].parts[0].data.map(({ history }) => history), [task.history]);
    const page = await agent.call(`tasks?${new URLSearchParams({ contextId })}`);
    assert.deepEqual(page.tasks.map(({ id }) => id).sort(), [remembered.id, task.id].sort());
    assert.equal(stateOf(await agent.send("blue", { taskId: task.id })), "COMPLETED");
  }
  for (let index = 0; index < 40; index += 1) await agent.send("new", { messageId: `m${index}` });
  assert.equal((await agent.call("tasks")).totalSize, 72);
  assert.equal(await storedObjects(server), 4);
});
