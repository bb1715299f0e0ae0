import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { connect, textOf, toFile } from "a2a-edge";
import { startWorkerd } from "../support/workerd.mjs";
import { chunksText } from "./support/mock-agent.mjs";

const server = await startWorkerd();
after(server.stop);

for (const [binding, auth] of [
  ["JSONRPC", "alice-key"],
  ["HTTP+JSON", { bearer: "bob-key" }],
]) {
  describe(binding, async () => {
    const agent = await connect(`${server.url}/keyed`, { binding, auth });

    test("sends, and gets a task or a direct reply", async () => {
      assert.equal(agent.interface.protocolBinding, binding);
      const { task } = await agent.send("Hello", { historyLength: 0 });
      assert.deepEqual([textOf(task), task.history], ["Hello", undefined]);
      assert.equal(textOf((await agent.getTask(task.id)).history[0]), "Hello");
      assert.equal(textOf((await agent.send("reply Hi")).message), "Hi");
    });

    test("the folded task equals the stored one", async () => {
      const { task } = (await Array.fromAsync(agent.stream("chunks 100 0 8"))).at(-1);
      assert.equal(textOf(task), chunksText(100, 8));
      assert.deepEqual(structuredClone(task), await agent.getTask(task.id));
    });

    test("subscribes to a task, and cancels it", async () => {
      const { task } = await agent.send("chunks 1000 100 1", { returnImmediately: true });
      const updates = agent.subscribe(task.id);
      await updates.next();
      assert.equal((await agent.cancelTask(task.id)).status.state, "TASK_STATE_CANCELED");
      assert.equal((await Array.fromAsync(updates)).at(-1).task.status.state, "TASK_STATE_CANCELED");
    });

    test("files, blobs and bytes go in and come out", async () => {
      const bytes = Uint8Array.from({ length: 70_000 }, (_, index) => index * 7);
      const { task } = await agent.send([
        new File([bytes], "größe.bin", { type: "application/x-test" }),
        new Blob(["a,b"], { type: "text/csv" }),
        bytes.subarray(5, 9),
        bytes.buffer,
        { data: { parts: null } },
        "ünï",
      ]);
      const files = await Promise.all(task.artifacts[0].parts.map((part) => toFile(part)));
      assert.deepEqual([files[0].name, files[0].type], ["größe.bin", "application/x-test"]);
      assert.deepEqual(await files[0].bytes(), bytes);
      assert.deepEqual([files[1].type, await files[1].text()], ["text/csv", "a,b"]);
      assert.deepEqual(await files[2].bytes(), bytes.slice(5, 9));
      assert.deepEqual(await files[3].bytes(), bytes);
      assert.deepEqual([await files[4].text(), await files[5].text()], ['{"parts":null}', "ünï"]);
    });

    test("an iterator pages through tasks, newest first", async () => {
      const { contextId } = (await agent.send("0")).task;
      for (const text of "1234") await agent.send(text, { contextId });
      const query = { contextId, pageSize: 2, includeArtifacts: true };
      assert.equal((await agent.listTasks(query)).tasks.length, 2);
      const tasks = await Array.fromAsync(agent.tasks(query));
      assert.deepEqual(tasks.map(textOf).sort(), [..."01234"]);
      const times = tasks.map(({ status }) => status.timestamp);
      assert.deepEqual(times, times.toSorted().reverse());
    });

    test("errors have a code", async () => {
      const { task } = await agent.send("done");
      await assert.rejects(agent.cancelTask(task.id), { code: "TASK_NOT_CANCELABLE" });
      await assert.rejects(agent.getTask("missing"), { code: "TASK_NOT_FOUND" });
      const stranger = await connect(`${server.url}/keyed`, { binding, auth: "wrong" });
      await assert.rejects(stranger.send("Hello"), { code: "UNAUTHENTICATED", status: 401 });
    });
  });
}

test("a stream carries on across a restart of the Worker", async () => {
  const agent = await connect(`${server.url}/open`);
  let restarted;
  let last;
  for await (const { task } of agent.stream("ask")) last = task;
  for await (const { task } of agent.subscribe(last.id)) {
    restarted ??= server.restart().then(() => agent.send("later", { taskId: task.id }));
    last = task;
  }
  await restarted;
  assert.deepEqual([last.status.state, textOf(last)], ["TASK_STATE_COMPLETED", "later"]);
});
