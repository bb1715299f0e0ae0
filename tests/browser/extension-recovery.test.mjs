// The extension loses no work when the browser, its worker, the agent or the disk fails.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { connect } from "a2a-edge";
import { eventually } from "../trust/support.mjs";
import { button, lastTurn, output, reaches, send } from "./chat.mjs";
import { startGate } from "./gate.mjs";
import { everythingStored, picker, signInAt, useExtension } from "./panel.mjs";

const world = useExtension();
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
