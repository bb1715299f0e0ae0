// The deployed agent's report, and every pane around it: by keyboard, at both widths, in both themes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startWorkerd } from "../support/workerd.mjs";
import { assertAccessible, tabTo } from "./accessibility.mjs";
import { button, messageField, reaches, send } from "./chat.mjs";
import { attach, enterAddress, PHONE, showPane, sidePane, useInspector, wireRow } from "./inspector.mjs";
import { BEARER } from "./stub-agent.mjs";

const world = useInspector(() => startWorkerd("agent"));

const manifest = (name, dependencies, devDependencies) => ({
  name: "package.json",
  mimeType: "application/json",
  buffer: Buffer.from(JSON.stringify({ name, version: "1.0.0", dependencies, devDependencies })),
});
const PROJECT = [manifest("shop", { cart: "*", react: "^19" }), manifest("cart", { money: "*" }), manifest("money", {}, { shop: "*" })];

async function analysed(t, options) {
  const page = await world.open(t, world.server.url, options);
  await attach(page, ...PROJECT);
  await send(page, "What depends on what?");
  await reaches(page, "Completed");
  return page;
}

async function isInView(page, locator) {
  const [view, box] = [await page.getByRole("region", { name: "Conversation" }).boundingBox(), await locator.boundingBox()];
  return box.y >= view.y && box.y + box.height <= view.y + view.height;
}

async function press(page, target, key = "Enter") {
  await tabTo(page, target);
  await page.keyboard.press(key);
}

test("the report opens at its summary, with the state in view, the graph drawn and the JSON folded", async (t) => {
  const page = await analysed(t);
  await page.getByRole("region", { name: "report" }).locator("[aria-busy=false]").waitFor();
  assert.ok(await isInView(page, page.getByRole("heading", { name: "Project analysis" })));
  assert.ok(await isInView(page, page.locator(".timeline .badge")));
  const dependencies = page.getByRole("region", { name: "dependencies" });
  assert.ok(!(await isInView(page, dependencies)));
  assert.equal(await dependencies.locator("pre").count(), 0);
  const graph = page.getByRole("group", { name: "Dependency graph" });
  assert.deepEqual((await graph.locator("title").allTextContents()).sort(), [
    "cart depends on money",
    "money depends on shop",
    "react",
    "shop depends on cart, react",
  ]);
  assert.deepEqual([await graph.locator("path").count(), await graph.locator("path[data-dev=true]").count()], [4, 1]);
  await dependencies.getByText(/^JSON, /).click();
  assert.equal(JSON.parse(await dependencies.locator("pre").innerText()).packages.length, 3);
});

test("a mistyped path on our Worker is not blamed on CORS", async (t) => {
  const page = await world.open(t, `${world.server.url}/analsyt`);
  assert.match(await page.getByRole("alert").innerText(), /path is probably wrong/);
  assert.doesNotMatch(await page.getByRole("alert").innerText(), /CORS/);
});

test("every pane passes axe in both themes", async (t) => {
  const page = await analysed(t);
  await assertAccessible(page);
  await page.setViewportSize(PHONE.viewport);
  await showPane(page, "Tasks");
  await sidePane(page).locator("summary").click();
  await button(page, "Continue in the chat").waitFor();
  await assertAccessible(page);
  await showPane(page, "Wire");
  await wireRow(page, "SendStreamingMessage").click();
  await page.getByRole("group", { name: "Events" }).locator("summary").first().click();
  await assertAccessible(page);

  await page.setViewportSize({ width: 1280, height: 720 });
  await enterAddress(page, Object.assign(world.stub({ card: { ...BEARER, description: "" } }), { token: "right" }).address);
  await showPane(page, "Agent");
  await page.getByRole("list", { name: "Warnings" }).waitFor();
  await send(page, "hello");
  await button(page, "Send again").waitFor();
  await attach(page, ...PROJECT);
  await enterAddress(page, "localhost:99999");
  await assertAccessible(page);
});

test("the keyboard alone connects, signs in, asks, answers, continues a task and reads the wire", async (t) => {
  const stub = world.stub({ card: BEARER });
  const page = await world.open(t);
  const address = page.getByRole("textbox", { name: "Agent address" });
  async function type(target, text) {
    await tabTo(page, target);
    await page.keyboard.press("ControlOrMeta+A");
    await page.keyboard.insertText(text);
    await page.keyboard.press("Enter");
  }
  await type(address, stub.address);
  await press(page, button(page, "Go to sign-in"));
  await page.getByLabel("Token", { exact: true }).and(page.locator(":focus")).waitFor();
  await type(page.getByLabel("Token", { exact: true }), "token");
  await button(page, "Sign in again").waitFor();
  await page.keyboard.press("Tab");
  await button(page, "Sign in again").and(page.locator(":focus")).waitFor();

  await type(address, world.server.url);
  await page.getByRole("heading", { name: "Project analyst" }).first().waitFor();
  await type(messageField(page), "Hello");
  await reaches(page, "Needs input");
  await press(page, page.getByRole("tab", { name: "Agent" }), "ArrowRight");
  await press(page, sidePane(page).locator("summary"));
  await press(page, button(page, "Continue in the chat"));
  await messageField(page).and(page.locator(":focus")).waitFor();
  await type(messageField(page), String(PROJECT[0].buffer));
  await reaches(page, "Completed");
  await press(page, page.getByRole("tab", { name: "Tasks" }), "End");
  await press(page, wireRow(page, "SendStreamingMessage").locator("summary"));
  await press(page, button(page, "Copy as curl"));
  await button(page, "Copied").waitFor();
});

test("at phone width every pane fits, with long names and many files, and the arrow keys reach each", async (t) => {
  const long = "long".repeat(50);
  const page = await analysed(t, PHONE);
  const stub = world.stub();
  const parts = [{ text: `${long}\n\n| a | b |\n|-|-|\n| ${long} | 2 |` }, { raw: "AA==", filename: long, mediaType: `x/${long}` }, { url: `${stub.address}/${long}` }];
  const done = { id: long, contextId: "c", status: { state: "TASK_STATE_COMPLETED" }, artifacts: [{ artifactId: "a", name: long, description: long, parts }] };
  Object.assign(stub.calls, { SendStreamingMessage: (reply) => reply.events({ task: done }).end(), ListTasks: (reply) => reply.result({ tasks: [done] }) });
  Object.assign(stub.card, { name: long, version: long, provider: { organization: long, url: stub.address } });
  stub.card.capabilities.extensions = [{ uri: `urn:${long}` }];
  const files = Array.from({ length: 40 }, (_, index) => ({ ...PROJECT[0], name: `${index}-${index % 2 ? long : "short"}.json` }));

  async function assertEveryPaneFits() {
    await page.getByRole("tab", { name: "Chat" }).focus();
    for (const name of ["Agent", "Tasks", "Wire", "Chat"]) {
      await page.keyboard.press("ArrowRight");
      await page.getByRole("tab", { name, selected: true }).and(page.locator(":focus")).waitFor();
      if (name === "Tasks") await sidePane(page).locator("summary").waitFor();
      assert.equal(await messageField(page).isVisible(), name === "Chat");
      const boxes = page.locator("html, [role=tabpanel], .scroller, .sent, .task, .composer");
      assert.deepEqual(await boxes.evaluateAll((all) => all.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className)), [], name);
    }
  }
  await assertEveryPaneFits();
  await enterAddress(page, stub.address);
  await page.getByRole("heading", { name: long }).waitFor();
  await attach(page, ...files.slice(0, 3));
  await send(page, long);
  await reaches(page, "Completed");
  await attach(page, ...files);
  await assertEveryPaneFits();
  assert.ok((await page.getByRole("region", { name: "Conversation" }).boundingBox()).height > 250);
  assert.ok((await button(page, "Send").boundingBox()).y < (await page.getByRole("tablist").boundingBox()).y);
});
