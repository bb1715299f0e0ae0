// Each format's sample of events, failed steps, forms, state and files, from formats/write.mjs, opens whole.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { connect, linkFile } from "a2a-edge";
import { reaches, stateOf, until } from "../agents/support.mjs";
import { appOf, edgeOf, reportOf, startWithBucket } from "./support.mjs";

for (const format of [2]) {
  test(`the durable records of format ${format} open whole, and their tasks go on`, async (t) => {
    const sample = join(import.meta.dirname, "formats", String(format));
    const tasks = JSON.parse(readFileSync(join(sample, "tasks.json"), "utf8"));
    const server = await startWithBucket({ prepare: (state) => cpSync(sample, state, { recursive: true }) });
    t.after(() => server.stop());
    const agent = await connect(server.url, { auth: "alice-key" });
    const [app, edge] = [appOf(server), edgeOf(server)];
    const answer = async ({ id }, content = "yes") => (await agent.send(content, { taskId: id })).task;

    for (const task of Object.values(tasks)) assert.partialDeepStrictEqual(await app("get", task.id, { internals: true }), task);

    await app("sendEvent", tasks.waiting.id, "early", "now");
    assert.deepEqual(reportOf(await reaches(agent, tasks.waiting.id, "COMPLETED")), ["now", { order: 7 }, true]);

    assert.equal(stateOf(await answer(tasks.caught)), "COMPLETED");
    const notes = await until(() => server.log.match(/^note .*/gm));
    const caught = [["TypeError", "bad", false, 502], ["Failure", "Declined", true, null], ["StepError", "busy", false, null], { code: 7 }];
    assert.deepEqual(notes, [`note ${tasks.caught.id} ${JSON.stringify(caught)}`]);

    await assert.rejects(answer(tasks.form, { data: {} }), { code: "INVALID_PARAMS" });
    assert.equal(stateOf(await answer(tasks.form, { data: { "e/mail ü": "a@b.example" } })), "COMPLETED");

    assert.equal((await edge("GET", "conversations/counting")).conversation.title, "Counted to 2");
    assert.deepEqual(reportOf(await answer(tasks.counting)), [2, 2, true]);

    const tripled = await agent.getTask(tasks.tripled.id);
    const read = async (part) => (await fetch((await linkFile(agent, part, { taskId: tripled.id })).url)).text();
    assert.equal(await read(tripled.history[0].parts[1]), "é🦀");
    assert.equal(await read(tripled.artifacts[0].parts[0]), "é🦀é🦀é🦀");
  });
}
