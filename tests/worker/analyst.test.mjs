import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { root } from "../support/workerd.mjs";
import { listen, peer, stateOf, textOf, workerFor } from "./peer.mjs";

const file = (filename, bytes) => ({ filename, raw: Buffer.from(bytes).toString("base64") });
const names = (task) => task.artifacts[1].parts[0].data.packages.map(({ name }) => name).sort();
const SHOP = '{ "name": "shop", "version": "1.0.0", "dependencies": { "react": "^19.0.0" } }';

test("the analyst", async (t) => {
  const agent = peer(await workerFor(t, "agent"), "");

  await t.test("asks for a manifest, and streams a report of a pasted one", async () => {
    const asked = await agent.send("What do I depend on?");
    assert.equal(stateOf(asked), "INPUT_REQUIRED");
    const events = await Array.fromAsync(await agent.stream(`Here:\n\n${SHOP}`, { taskId: asked.id }));
    assert.ok(events.filter((event) => event.artifactUpdate).length > 2);
    const task = await agent.get(asked);
    assert.deepEqual(task.artifacts.map(({ parts }) => parts[0].mediaType), ["text/markdown", "application/json"]);
    assert.match(textOf(task.artifacts[0]), /shop[^]*react/);
    assert.ok(names(task).includes("shop"));
  });

  await t.test("reads a zip, inline or by URL", async (t) => {
    const paths = ["Cargo.toml", "crates/core", "pkg/package.json"];
    const zip = execFileSync("git", ["archive", "--format=zip", "--prefix=project/", "HEAD", ...paths], { cwd: root });
    const port = await listen(t, (_, response) => response.end(zip));
    const inline = await agent.send("", { parts: [file("project.zip", zip)] });
    const linked = await agent.send("", { parts: [{ url: `https://loopback.example:${port}/project.zip?key=1` }] });
    assert.ok(["a2a-edge", "a2a-edge-core"].every((name) => names(inline).includes(name)));
    assert.deepEqual(names(linked), names(inline));
  });

  await t.test("names each file that it cannot read, and the cause", async () => {
    const broken = [file("Cargo.toml", "[package\nname = 1"), file("logo.png", "\x89PNG\0\0"), { url: "http://files.example/a.zip" }];
    const asked = await agent.send("", { parts: broken });
    const beside = await agent.send("", { parts: [...broken, file("package.json", SHOP)] });
    assert.deepEqual([stateOf(asked), stateOf(beside)], ["INPUT_REQUIRED", "COMPLETED"]);
    for (const text of [textOf(asked.status.message), textOf(beside.artifacts[0])]) {
      for (const problem of [/Cargo\.toml.*line 1/, /logo\.png/, /a\.zip.*https/]) assert.match(text, problem);
    }
  });
});
