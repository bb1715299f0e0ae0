// Today's build beside a build of the last release, which is in RELEASE_BUILD: `make test-upgrade`.
import assert from "node:assert/strict";
import { cpSync, globSync } from "node:fs";
import { join, relative } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { connect, textOf as answerOf } from "a2a-edge";
import { startMetered } from "../support/meter.mjs";
import { root } from "../support/workerd.mjs";
import { chunkText, message, peer, stateOf, textOf, workerFor } from "./peer.mjs";

const asReleased = (text) => text.replaceAll("../../build/scripted", relative(join(root, "tests/workerd"), process.env.RELEASE_BUILD));
const today = (text) => text;

/** Two Workers: one takes the requests, and the other holds the objects. */
const split = (front, objects) => (config) => {
  const [, before, worker, after] = /^(.*)(\(name = "main".*\)\))(\],\s*\);\s*)$/s.exec(config);
  const withoutObjects = worker
    .replace(/durableObject(Namespaces|Storage) = .*\n/g, "")
    .replace('durableObjectNamespace = "A2aTasks"', 'durableObjectNamespace = (className = "A2aTasks", serviceName = "objects")');
  return `${before}${front(withoutObjects)}, ${objects(worker.replace('name = "main"', 'name = "objects"'))}${after}`;
};

for (const [name, edit] of [["a new front serves old objects", split(today, asReleased)], ["an old front serves new objects", split(asReleased, today)]]) {
  test(name, async (t) => {
    const server = await workerFor(t, "scripted", { edit });
    const [agent, url] = [peer(server, "/probe", "alice"), `${server.url}/probe`];
    for (const protocolVersion of ["1.0", "0.3"]) {
      const client = await connect(url, { auth: "alice-key", protocolVersion });
      let last;
      for await (last of client.stream("chunks 50 2 8"));
      assert.equal(answerOf(last.task), chunkText(50, 8));
      const { task } = await client.send("ask");
      assert.equal(answerOf(await client.send("blue", { taskId: task.id, questionId: task.status.message.messageId })), "blue");
    }
    const repeated = message("", { parts: [{ data: { b: 1.5, a: [null] } }, { raw: "AP8" }], metadata: { z: 1, a: 2 } });
    const [first, second] = [await agent.call("message:send", repeated), await agent.call("message:send", repeated)];
    assert.deepEqual([second, first.task.artifacts[0].parts], [first, [{ data: { a: [null], b: 1.5 } }, { raw: "AP8=" }]]);
    const request = await agent.call("message:send", { ...message("request", {}, { acceptedOutputModes: ["a/b"] }), metadata: { k: 1 } });
    assert.deepEqual(request.task.artifacts[0].parts[0].data, ["alice", ["a/b"], { k: 1 }]);
    assert.equal(textOf((await agent.call("message:send", message("reply hi"))).message), "hi");

    const paused = await agent.send("await-auth");
    const headers = { Authorization: "Bearer alice-key", "Last-Event-ID": "unknown" };
    const { body } = await agent.request(`tasks/${paused.id}:subscribe`, undefined, { headers });
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    assert.match((await reader.read()).value, /data: \{"task"/);
    await reader.cancel();
    const application = async (action) => (await fetch(`${server.url}/app/${action}?agent=probe&caller=alice&task=${paused.id}`)).text();
    assert.equal(await application("resume"), "done");
    assert.equal(stateOf(await agent.settled(paused)), "COMPLETED");
    assert.equal(await application("delete"), "done");
    assert.equal(stateOf(await agent.cancel(await agent.start("chunks 9 1000 1"))), "CANCELED");
    assert.equal((await agent.call("tasks")).totalSize, 7);
  });
}

test("a message that the release took is known for a repeat after the upgrade, and the release then refuses the object", async (t) => {
  const old = await workerFor(t, "scripted", { edit: asReleased });
  const params = message("", { parts: [{ data: { b: 1e21, a: { é: "\n", z: 0.1 } } }], metadata: { z: 1, a: 2 } });
  const first = await peer(old, "/keyed", "alice").call("message:send", params);
  await old.kill();
  const copy = (from) => (state) => cpSync(join(from.state, "scripted"), join(state, "scripted"), { recursive: true });
  const server = await workerFor(t, "scripted", { prepare: copy(old) });
  assert.deepEqual(await peer(server, "/keyed", "alice").call("message:send", params), first);
  await server.kill();
  const rolledBack = await workerFor(t, "scripted", { edit: asReleased, prepare: copy(server) });
  await peer(rolledBack, "/keyed", "alice").refused("tasks", undefined, 503, /storage failed/);
  assert.match(rolledBack.log, /written by a newer a2a-edge/);
});

test("an object of 1 GiB migrates without reading its tasks", async (t) => {
  const TASKS = 200_000;
  const prepare = (state) => {
    cpSync(join(import.meta.dirname, "formats/1"), join(state, "scripted"), { recursive: true });
    for (const path of globSync(join(state, "scripted/*.sqlite"))) {
      using database = new DatabaseSync(path);
      if (!database.prepare("SELECT owner FROM a2a_object").get().owner.includes("bob")) continue;
      // An expired receipt would start a sweep, which reads all receipts and is no part of the migration.
      database.exec(`PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;
        UPDATE receipts SET expires = 9e15;
        CREATE TEMP TABLE ids AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${TASKS})
          SELECT printf('t1-0-%032d', i) AS id, i FROM n;
        INSERT INTO tasks SELECT id, id, 3, i, NULL FROM ids;
        INSERT INTO log SELECT id, 0, 0, 0, zeroblob(5400) FROM ids;
        INSERT INTO receipts SELECT 'r1-' || id, id, 'n', 0, 9e15 FROM ids; COMMIT`);
      assert.ok(database.prepare("SELECT page_count * page_size AS size FROM pragma_page_count, pragma_page_size").get().size > 2 ** 30);
    }
  };
  const server = await startMetered("scripted", { prepare });
  t.after(() => server.stop());
  const listed = await peer(server, "/archive", "bob").call("tasks?pageSize=1");
  assert.deepEqual([listed.totalSize, stateOf(listed.tasks[0])], [TASKS + 1, "INPUT_REQUIRED"]);
  const { rowsRead, rowsWritten, wasmBytes } = await server.read();
  t.diagnostic(JSON.stringify({ rowsRead, rowsWritten, wasmBytes }));
  assert.ok(rowsRead < 500 && rowsWritten < 50 && wasmBytes < 4 << 20);
});
