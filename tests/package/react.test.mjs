/* global chat, connect, render, root */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { renderToString } from "react-dom/server";
import { until } from "../agents/support.mjs";
import { startGate } from "../browser/gate.mjs";
import { launchHeadlessShell } from "../support/chromium.mjs";
import { startWorkerd } from "../support/workerd.mjs";
import { app } from "./fixtures/hook.js";
import { chunksText } from "./support/mock-agent.mjs";
import { openPage } from "./support/pages.mjs";
import { serveFixture } from "./support/fixture-site.mjs";

const markup = renderToString(app({ agent: () => assert.fail("The server connected") }));
const [server, browser, site] = await Promise.all([
  startWorkerd(),
  launchHeadlessShell(),
  serveFixture("hook-page.js", markup),
]);
after(() => Promise.all([server.stop(), browser.close(), site.stop()]));

async function open(t, query = "") {
  const page = await openPage(t, browser, `${site.url}?agent=${server.url}/open${query}`);
  await page.waitForFunction(() => globalThis.chat);
  return page;
}

const send = (page, text) => page.evaluate((text) => void chat.send(text), text);
const ended = (page, state) =>
  page.locator(`[aria-busy=false] li:last-child[data-state=TASK_STATE_${state}]`).textContent();

test("the server renders an empty conversation", () => {
  assert.equal(markup, '<ol aria-busy="false"></ol>');
});

test("a send from an effect survives StrictMode, and runs once", async (t) => {
  const page = await open(t, "&opening=chunks 5 10 2");
  assert.equal(await ended(page, "COMPLETED"), chunksText(5, 2));
  assert.equal(await page.locator("li").count(), 1);
});

test("a reload hydrates cleanly and carries on, mid-stream and at a question", async (t) => {
  const page = await open(t);
  await send(page, "chunks 40 50 4");
  await page.locator("[aria-busy=true] li:not(:empty)").waitFor();
  await page.reload();
  assert.equal(await ended(page, "COMPLETED"), chunksText(40, 4));

  await send(page, "ask");
  await ended(page, "INPUT_REQUIRED");
  await page.reload();
  await ended(page, "INPUT_REQUIRED");
  await send(page, "Paris");
  assert.equal(await ended(page, "COMPLETED"), "Paris");
  const tasks = await page.evaluate(() => chat.turns.map(({ task }) => task));
  assert.deepEqual([tasks[2].id, tasks[2].contextId], [tasks[1].id, tasks[0].contextId]);
});

test("cancel, a failure and reset show in the state", async (t) => {
  const page = await open(t);
  await send(page, "chunks 1000 100 1");
  await page.evaluate(() => chat.cancel());
  await ended(page, "CANCELED");
  await send(page, []);
  await page.locator("[data-error=INVALID_PARAMS]").waitFor();
  await page.evaluate(() => chat.reset());
  await page.locator("ol:empty:not([data-error])").waitFor({ state: "attached" });
  await page.reload();
  await send(page, "Fresh");
  await ended(page, "COMPLETED");
  assert.deepEqual(await page.locator("li").allTextContents(), ["Fresh"]);
});

test("unmounting aborts the stream", async (t) => {
  const page = await open(t);
  await send(page, "chunks 1000 100 1");
  await page.locator("li:not(:empty)").waitFor();
  const [request] = await Promise.all([
    page.waitForEvent("requestfailed", (request) => request.method() === "POST"),
    page.evaluate(() => root.unmount()),
  ]);
  assert.equal(request.failure().errorText, "net::ERR_ABORTED");
});

test("a stream survives five minutes offline, and goes on at once when the browser is online", async (t) => {
  const gate = await startGate(t, server.port);
  const page = await openPage(t, browser, "about:blank");
  await page.clock.install();
  await page.goto(`${site.url}?agent=${gate.url}/open&opening=chunks 40 100 4`);
  await page.locator("[aria-busy=true] li:not(:empty)").waitFor();
  await page.context().setOffline(true);
  gate.goDown();
  await page.locator("[data-reconnecting=NETWORK]").waitFor();

  // The clock stands still from here on, except when it is moved.
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 60_000);
  let failures = 0;
  page.on("requestfailed", () => failures++);
  let seconds = 0;
  await until(() => page.clock.runFor(10_000).then(() => (seconds += 10) >= 300 && failures > 20));
  assert.ok(failures < seconds / 2, `${failures} requests in ${seconds} s`);
  assert.equal(await page.locator("[aria-busy=true][data-reconnecting]:not([data-error])").count(), 1);

  gate.down = false;
  await page.context().setOffline(false);
  assert.equal(await ended(page, "COMPLETED"), chunksText(40, 4));
  assert.equal(await page.locator("[data-reconnecting]").count(), 0);
});

test("another agent gets a conversation of its own, and the first keeps its turns", async (t) => {
  const page = await open(t);
  const texts = () => page.locator("li").allTextContents();
  const use = (mount, how) =>
    page.evaluate(async ([address, how]) => {
      const before = chat.send;
      const agent = () => connect(address, { auth: "alice-key" });
      render(how === "object" ? { agent: await agent() } : { agent, options: { agentKey: address } });
      while (chat.send === before) await new Promise(requestAnimationFrame);
    }, [`${server.url}/${mount}`, how]);
  for (const how of ["object", "function"]) {
    for (const mount of ["open", "keyed"]) {
      await use(mount, how);
      await send(page, `${how} ${mount}`);
      await ended(page, "COMPLETED");
      assert.deepEqual(await texts(), [`${how} ${mount}`]);
    }
    await use("open", how);
    await ended(page, "COMPLETED");
    assert.deepEqual(await texts(), [`${how} open`]);
  }
});

test("tabs that share localStorage show one conversation", async (t) => {
  const context = await browser.newContext();
  t.after(() => context.close());
  const tabs = [await context.newPage(), await context.newPage()];
  for (const tab of tabs) await tab.goto(`${site.url}?agent=${server.url}/open&shared`);
  for (const [index, tab] of tabs.entries()) {
    await tab.waitForFunction(() => globalThis.chat, null, { polling: 50 });
    await send(tab, `Tab ${index}`);
    for (const each of tabs) await each.locator("li[data-state=TASK_STATE_COMPLETED]", { hasText: `Tab ${index}` }).waitFor();
  }
  for (const tab of tabs) assert.deepEqual(await tab.locator("li").allTextContents(), ["Tab 0", "Tab 1"]);
});
