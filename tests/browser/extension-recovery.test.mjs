// The extension loses no work when the browser, its worker, the agent or the disk fails.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { connect } from "a2a-edge";
import { eventually } from "../trust/support.mjs";
import { button, isMidStream, lastTurn, messageField, output, reaches, send, showsEveryChunkOnce } from "./chat.mjs";
import { startGate } from "./gate.mjs";
import { everythingStored, panelWithStorage, picker, signInAt, useExtension } from "./panel.mjs";

const world = useExtension();
const profile = mkdtempSync(join(tmpdir(), "a2a-edge-profile-"));
after(() => rmSync(profile, { recursive: true, force: true }));

const reconnecting = (panel) => panel.getByText(/^Reconnecting/).first();

test("a browser that restarts in mid-task keeps trying while the agent is unreachable", async (t) => {
  const gate = await startGate(t, world.server.port);
  const first = await world.open(t, [`${gate.url}/open`], { profile });
  await send(first.panel, "chunks 60 50 4");
  await isMidStream(first.panel);
  gate.goDown();
  await reconnecting(first.panel).waitFor();
  await first.context.close();

  gate.requests.length = 0;
  const { panel } = await world.open(t, [], { profile });
  await reconnecting(panel).waitFor();
  assert.ok(gate.requests.some(({ path }) => path.endsWith("agent-card.json")));
  gate.down = false;
  await showsEveryChunkOnce(panel, 60);
  assert.equal(await reconnecting(panel).count(), 0);
});

test("a follow-up that the worker stopped on goes to its own task, once", async (t) => {
  const gate = await startGate(t, world.server.port);
  const address = `${gate.url}/keyed`;
  const { panel, stopWorker } = await world.open(t, [address]);
  await signInAt(panel, address, "alice-key");
  const alice = await connect(address, { auth: "alice-key" });

  // Held at the request, it never reaches the agent. Held at the reply, it has.
  for (const [stage, answer] of [["request", "Lisbon"], ["reply", "Porto"]]) {
    await send(panel, "ask");
    await reaches(panel, "Needs input");
    const held = gate.hold(stage, new RegExp(answer));
    await send(panel, answer);
    await held;
    await eventually(async () => (await everythingStored(panel)).includes(answer));
    await stopWorker(panel);
    await reaches(panel, "Completed");
    assert.equal(await output(panel).innerText(), answer);
  }
  const { tasks } = await alice.listTasks({ historyLength: 10 });
  const sent = tasks.map(({ history }) => history.filter(({ role }) => role === "ROLE_USER").map(({ parts }) => parts[0].text));
  assert.deepEqual(sent, [["ask", "Porto"], ["ask", "Lisbon"]]);
});

test("a selection for an agent that is down is kept, and reaches it later", async (t) => {
  const gate = await startGate(t, world.server.port);
  const address = `${gate.url}/open`;
  const { panel, open, clickMenu } = await world.open(t, [address]);
  world.site.app.get("/note", (_request, response) => response.send("<p>High water at noon"));
  const page = await open(`${world.site.url}/note`);
  await page.locator("p").selectText();
  gate.goDown();
  await clickMenu(page, "selection", address);
  await reconnecting(panel).waitFor();
  gate.down = false;
  await reaches(panel, "Completed");
  assert.equal(await output(panel).innerText(), "High water at noon");
  assert.equal(await picker(panel).getByRole("option").count(), 2);
});

test("a large file outlasts the worker, and full storage is reported and keeps the latest turn", async (t) => {
  const bytes = randomBytes(200_000);
  const { panel, context, stopWorker } = await world.open(t, [world.agent("open")]);
  // Before the first write, since Chromium remembers how much room it found.
  const devtools = await context.newCDPSession(panel);
  const origin = await panel.evaluate(() => location.origin);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1_500_000 });
  await send(panel, "first");
  await reaches(panel, "Completed");
  // The panel attaches no files, so this one goes as another part of the extension would send it.
  await panel.evaluate(
    ([id, raw]) => {
      const port = globalThis.chrome.runtime.connect({ name: "a2a-edge" });
      port.postMessage({ call: 1, command: "send", parameters: [id, { raw, filename: "tides.bin" }] });
    },
    [await picker(panel).inputValue(), bytes.toString("base64")],
  );
  await button(lastTurn(panel).locator(".artifact"), "Download tides.bin").waitFor();
  await reaches(panel, "Completed");
  await eventually(async () => (await everythingStored(panel)).includes('"busy":false'));
  await stopWorker(panel);
  await panel.reload();
  const [download] = await Promise.all([panel.waitForEvent("download"), button(panel, "Download tides.bin").last().click()]);
  assert.ok(bytes.equals(readFileSync(await download.path())));

  await send(panel, randomBytes(600_000).toString("base64").replace(/.{64}/g, "$& "));
  await panel.getByRole("alert").getByText("could not store all of this conversation").waitFor();
  await reaches(panel, "Completed");
  await send(panel, "the latest");
  await reaches(panel, "Completed");
  await eventually(async () => /the latest.*"busy":false/.test(await everythingStored(panel)));
  await stopWorker(panel);
  await panel.reload();
  await output(panel).getByText("the latest").waitFor();
  assert.equal(await panel.getByRole("article").count(), 4);
});

test("storage with packed conversations, a named sign-in and drafts opens whole", async (t) => {
  const sample = readFileSync(new URL("formats/extension-2.json", import.meta.url), "utf8");
  const panel = await panelWithStorage(t, JSON.parse(sample.replaceAll(/http:\/\/127\.0\.0\.1:\d+/g, world.server.url)));
  await reaches(panel, "Completed");
  assert.match(await panel.getByRole("main").innerText(), /chunks 5 1 4.*0\s+1\s+2\s+3\s+4.*ask.*What should.*Lisbon.*Lisbon/s);
  assert.equal(await messageField(panel).inputValue(), "And Porto?");
  await send(panel, "Still signed in");
  await reaches(panel, "Completed");
  assert.equal(await panel.getByRole("article").count(), 4);
});
