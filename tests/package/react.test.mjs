/* global chat, root */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { renderToString } from "react-dom/server";
import { launchChromium } from "../support/chromium.mjs";
import { startWorkerd } from "../support/workerd.mjs";
import { app } from "./fixtures/hook.js";
import { chunksText } from "./support/mock-agent.mjs";
import { openPage } from "./support/pages.mjs";
import { serveFixture } from "./support/fixture-site.mjs";

const markup = renderToString(app({ agent: () => assert.fail("The server connected") }));
const [server, browser, site] = await Promise.all([
  startWorkerd(),
  launchChromium(),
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
