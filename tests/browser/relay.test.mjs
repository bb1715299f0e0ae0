/* global chrome */
// `a2a-edge/extension` as another extension would use it: see relay-extension/.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { buildSync } from "esbuild";
import { startWorkerd } from "../support/workerd.mjs";
import { eventually } from "../trust/support.mjs";
import { loadExtension } from "./extension.mjs";
import { startGate } from "./gate.mjs";
import { startSite } from "./site.mjs";

const folder = mkdtempSync(join(tmpdir(), "a2a-edge-extension-"));
const sites = [];
const server = await startWorkerd("scripted");
const gate = await startGate({ after }, server.port);

before(async () => {
  sites.push(await startSite(), await startSite());
  for (const { app } of sites) {
    app.get("/", (_request, response) => response.set("Content-Security-Policy", "default-src 'none'").send("<p>A page"));
  }
  buildSync({
    entryPoints: [join(import.meta.dirname, "relay-extension/*")],
    outdir: folder,
    loader: { ".json": "copy", ".html": "copy" },
    define: { SERVER: JSON.stringify(gate.url) },
    bundle: true,
  });
});

after(async () => {
  for (const site of sites) site.stop();
  await server.stop();
  rmSync(folder, { recursive: true });
});

async function relayIn(opening) {
  const page = await opening;
  await page.locator("body[data-conversations]").waitFor({ state: "attached" });
  const call = (...command) =>
    page.evaluate(
      (detail) =>
        new Promise((resolve) => {
          document.addEventListener("answer", (answer) => resolve(JSON.parse(answer.detail)), { once: true });
          document.dispatchEvent(new CustomEvent("command", { detail }));
        }),
      JSON.stringify(command),
    );
  /** Waits until the conversations' JSON holds every one of `texts`, and gives them. */
  async function sees(...texts) {
    const selector = ["body", ...texts.map((text) => `[data-conversations*='${text}']`)].join("");
    return JSON.parse(await page.locator(selector).getAttribute("data-conversations"));
  }
  async function finish(text) {
    const { result: id } = await call("start", "scripted", `reply ${text}`);
    await sees(`"text":"${text}"`, `"id":"${id}","agent":"scripted","busy":false`);
    return id;
  }
  return { page, call, sees, finish };
}

test("a content script talks through the background, and reaches only its own origin's conversations", async (t) => {
  const { open, openPage } = await loadExtension(t, folder);
  const [first, second] = await Promise.all(sites.map(({ url }) => relayIn(open(url))));
  const own = await relayIn(openPage("page.html"));
  assert.doesNotMatch(readFileSync(join(folder, "client.js"), "utf8"), /WebAssembly\./);

  const id = await first.finish("private");
  assert.deepEqual((await own.sees(id)).map((conversation) => conversation.id), [id]);
  for (const command of ["send", "resume", "sendAgain", "cancel", "remove"]) {
    assert.deepEqual(await second.call(command, id, "hello"), { code: "INVALID_PARAMS", message: "id names no conversation" });
  }
  assert.deepEqual(await second.sees(), []);
  assert.equal((await second.call("start", "other", "hello")).message, `No other for ${sites[1].url}`);

  const newest = [];
  for (const text of ["one", "two", "three"]) newest.push(await second.finish(text));
  const kept = (await own.sees('"text":"three"')).map((conversation) => conversation.id);
  assert.deepEqual(kept, [id, ...newest.slice(1)]);
});

test("failed sends push out only each other, and the conversation that was used last stays", async (t) => {
  const { openPage } = await loadExtension(t, folder);
  const own = await relayIn(openPage("page.html"));
  const [older, newer] = [await own.finish("older"), await own.finish("newer")];
  for (const name of ["first", "second"]) assert.equal((await own.call("start", name, "hello")).code, "UNKNOWN");
  const { result: refused } = await own.call("start", "keyed", "hello");
  const all = await own.sees("UNAUTHENTICATED", `"id":"${refused}","agent":"keyed","busy":false`);
  assert.deepEqual(all.map(({ agent }) => agent), ["scripted", "scripted", "second", "keyed"]);

  await own.call("send", older, "reply again");
  await own.sees('"text":"again"', `"id":"${older}","agent":"scripted","busy":false`);
  const newest = await own.finish("newest");
  const answered = (await own.sees(newest)).filter(({ agent }) => agent === "scripted");
  assert.deepEqual(answered.map(({ id }) => id), [older, newest], `${newer} makes way`);
  assert.deepEqual(answered[0].turns.map(({ text }) => text), ["older", "again"]);
});

test("with no relay open, the alarm restarts a stopped worker, which keeps trying for the card and finishes the task", async (t) => {
  const { open, openPage, stopWorker } = await loadExtension(t, folder);
  const content = await relayIn(open(sites[0].url));
  const { result: id } = await content.call("start", "scripted", "chunks 60 50 4");
  await content.sees('"text":"0   1   2', '"busy":true');
  assert.equal((await content.call("send", id, "too soon")).code, "CONVERSATION_BUSY");
  await content.page.close();

  const bystander = await openPage("manifest.json");
  const alarms = () => bystander.evaluate(() => chrome.alarms.getAll());
  gate.goDown();
  const { restarted } = await stopWorker(bystander);
  const [alarm] = await alarms();
  assert.equal(alarm.periodInMinutes, 0.5);
  // The same alarm, brought forward.
  await bystander.evaluate(({ name }) => chrome.alarms.create(name, { when: Date.now() }), alarm);
  await restarted;

  const { page, sees } = await relayIn(openPage("page.html"));
  await sees('"busy":true', '"reconnecting":{"code":"NETWORK"');
  // Its own waits double, so only being told to try at once can give this many attempts.
  gate.requests.length = 0;
  await eventually(async () => {
    await page.evaluate(() => dispatchEvent(new Event("online")));
    return gate.requests.filter(({ method, path }) => method === "GET" && path.endsWith("/agent.json")).length >= 12;
  });
  gate.down = false;
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange", { bubbles: true })));
  const [{ turns, error, reconnecting }] = await sees("TASK_STATE_COMPLETED", '"busy":false');
  assert.equal(turns[0].text, Array.from({ length: 60 }, (_, index) => String(index).padEnd(4)).join(""));
  assert.deepEqual([error, reconnecting], [undefined, undefined]);
  assert.deepEqual(await alarms(), []);
});
