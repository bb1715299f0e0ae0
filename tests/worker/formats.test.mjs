// Each released format's sample, from formats/write.mjs, opens whole in today's build.
import assert from "node:assert/strict";
import { cpSync, globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { chunkText, eventually, listen, peer, stateOf, textOf, workerFor } from "./peer.mjs";

const FORMATS = [1, 2];

/** The sample's JSON leaves out the padding of chunks. */
const trimmed = (task) => JSON.parse(JSON.stringify(task, (_, value) => value?.trimEnd?.() ?? value));
const finding = (task) => task.artifacts.at(-1).parts[0].data;

for (const format of FORMATS) {
  test(`format ${format} opens whole, and its unfinished tasks go on`, async (t) => {
    const sample = join(import.meta.dirname, "formats", String(format));
    const tasks = JSON.parse(readFileSync(join(sample, "tasks.json"), "utf8"));
    const { cutOff, resumable, ...atRest } = tasks;
    const server = await workerFor(t, "scripted", { prepare: (state) => cpSync(sample, join(state, "scripted"), { recursive: true }) });
    const agent = peer(server, "/archive", "alice");

    for (const task of Object.values(atRest)) assert.deepEqual(trimmed(await agent.get(task)), task);
    assert.equal(textOf((await agent.get(tasks.long)).artifacts[0]), chunkText(3, 50_000));
    const listed = await agent.call("tasks");
    assert.deepEqual(listed.tasks.map(({ id }) => id).sort(), Object.values(tasks).map(({ id }) => id).sort());
    assert.equal(listed.totalSize, listed.tasks.length);
    const remembered = await agent.send("context", { contextId: tasks.echoed.contextId });
    assert.deepEqual(finding(remembered), [tasks.echoed]);

    const { conversations } = await agent.call("edge/conversations");
    const titleOf = (task) => conversations.find(({ contextId }) => contextId === task.contextId).title;
    assert.deepEqual([tasks.echoed, tasks.long].map(titleOf), ["é🦀", "chunks 3 0 50000"]);

    const failed = await agent.settled(cutOff);
    assert.deepEqual([stateOf(failed), failed.artifacts], ["FAILED", cutOff.artifacts]);
    const resumed = await agent.settled(resumable);
    assert.deepEqual(resumed.artifacts.map(({ name }) => name), ["step-0", "step-1", "request"]);
    assert.deepEqual(finding(resumed), ["alice", [], { queued: true }]);
    await fetch(`${server.url}/app/resume?agent=archive&caller=alice&task=${tasks.awaitingAuth.id}`);
    assert.equal(finding(await agent.settled(tasks.awaitingAuth)), "approved");
    assert.equal(finding(await agent.send("blue", { taskId: tasks.delegating.id })), "blue");
    assert.equal((await peer(server, "/archive", "bob").call("tasks")).totalSize, 1);

    if (format >= 2) {
      const answered = await agent.send("blue", { taskId: tasks.early.id });
      assert.deepEqual(answered.artifacts.map(textOf), ["blue", "sent before the question"]);
    }

    const pushed = [];
    const port = await listen(t, async (request, response) => {
      const { statusUpdate } = await json(request);
      if (statusUpdate) pushed.push(stateOf(statusUpdate));
      response.end();
    });
    const configs = `tasks/${tasks.asking.id}/pushNotificationConfigs`;
    assert.equal((await agent.call(`${configs}/hook`)).token, "token");
    await agent.call(configs, { id: "hook", url: `http://127.0.0.1:${port}/` });
    await agent.send("blue", { taskId: tasks.asking.id });
    await eventually(() => pushed.includes("COMPLETED"));
    assert.deepEqual(pushed, ["WORKING", "INPUT_REQUIRED", "WORKING", "COMPLETED"]);
  });
}

test("every sample is tested", () => {
  assert.equal(globSync(join(import.meta.dirname, "formats/*/tasks.json")).length, FORMATS.length);
});
