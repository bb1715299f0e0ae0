import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { describe, test } from "node:test";
import { connect, textOf } from "a2a-edge";
import { startWorkerd } from "../support/workerd.mjs";
import { artifactNames, reaches, start, statusText, until } from "./support.mjs";

async function serve(context, ...options) {
  const server = await startWorkerd(...options);
  context.after(server.stop);
  return server;
}

const reach = (server, mount) => connect(server.url + mount, { auth: "alice-key" });

// Each waits for an alarm, so they wait together.
describe("a TypeScript agent", { concurrency: true }, () => {
  test("after a kill, skips finished steps, replaces a half-written one, and fails what cannot resume", async (context) => {
    const server = await serve(context, "scripted-ts");
    const agent = await reach(server, "/probe");
    const [drafts, chunks] = [await start(agent, "drafts 3 700"), await start(agent, "chunks 1000 100 4")];
    await until(async () => (await agent.getTask(drafts)).artifacts?.length >= 2);
    const seen = textOf(await agent.getTask(chunks));
    await server.restart();

    const resumed = await reaches(agent, drafts, "COMPLETED");
    assert.deepEqual(artifactNames(resumed), ["draft-0", "draft-1", "draft-2", "drafts"]);
    assert.deepEqual(resumed.artifacts.slice(0, 3).map((draft) => textOf(draft)), ["abc", "abc", "abc"]);
    assert.equal(resumed.artifacts[3].parts[0].data, 3);
    assert.match(server.log, /run_interrupted/);
    const failed = await reaches(agent, chunks, "FAILED");
    assert.match(statusText(failed), /interrupted by a restart/);
    assert.ok(seen.length > 0 && textOf(failed).startsWith(seen));
  });

  test("finishes a task that the Rust agent began, from the same storage", async (context) => {
    const rust = await serve(context, "scripted");
    const before = await reach(rust, "/keyed");
    const id = await start(before, "steps 3 1500");
    await until(async () => (await before.getTask(id)).artifacts);
    await rust.kill();

    const prepare = (state) => cpSync(rust.state, state, { recursive: true });
    const typescript = await serve(context, "scripted-ts", { prepare });
    const task = await reaches(await reach(typescript, "/keyed"), id, "COMPLETED");
    assert.deepEqual(artifactNames(task), ["step-0", "step-1", "step-2"]);
    assert.match(typescript.log, /run_interrupted/);
  });

  test("carries on in a new instance when the engine itself traps", async (context) => {
    const server = await serve(context, "scripted-ts");
    const [agent, quirks] = [await reach(server, "/keyed"), await reach(server, "/hono/quirks")];
    const id = await start(agent, "steps 2 2500");
    assert.match(statusText((await quirks.send("break-engine")).task), /interrupted by a restart/);
    assert.deepEqual(artifactNames(await reaches(agent, id, "COMPLETED")), ["step-0", "step-1"]);
    assert.match(server.log, new RegExp(`run_interrupted.*${id}`));
    assert.equal(textOf((await quirks.send("Still here")).task), "Still here");
  });

  test("is put aside for a durable sleep without seeing an error, and runs a step once", async (context) => {
    const server = await serve(context, "scripted-ts");
    const agent = await reach(server, "/hono/quirks");
    const id = await start(agent, "park");
    assert.equal((await reaches(agent, id, "COMPLETED")).artifacts[0].parts[0].data, "awake");
    assert.deepEqual(server.log.match(new RegExp(`(before|caught) ${id}`, "g")), [`before ${id}`]);
  });
});
