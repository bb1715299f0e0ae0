// `make test-chat`: what `a2a-edge init --template chat` writes, installed from the tarball, in Chromium.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { startDev } from "../agents/dev-server.mjs";
import { assertAccessible } from "../browser/accessibility.mjs";
import { launchChromium } from "../support/chromium.mjs";
import { root } from "../support/workerd.mjs";
import { serveApp } from "./app.mjs";

const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
const run = async (cwd, command, ...words) => (await promisify(execFile)(command, words, { cwd, env })).stdout;

async function install() {
  const outside = mkdtempSync(join(tmpdir(), "a2a-edge-chat-"));
  after(() => rmSync(outside, { recursive: true, force: true }));
  const tarball = (await run(outside, "npm", "pack", "--silent", join(root, "pkg"))).trim();
  await run(outside, "npx", "--yes", "--package", `./${tarball}`, "a2a-edge", "init", "app", "--template", "chat");
  await run(join(outside, "app"), "npm", "install", "--no-audit", "--no-fund");
  return join(outside, "app");
}

// CHAT_APP names a project that is already installed.
const project = process.env.CHAT_APP ?? (await install());
await run(project, "npm", "run", "build");
const [server, browser] = await Promise.all([serveApp(project), launchChromium()]);
after(() => Promise.all([server.stop(), browser.close()]));

const POLICY = /Our returns policy[^]*we will send you another\.$/;

/** A new browser profile, and so a new guest. */
async function visit(t, url = server.url, options = {}) {
  const profile = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
  const errors = [];
  profile.on("weberror", (failure) => errors.push(failure.error().message));
  t.after(() => profile.close().then(() => assert.deepEqual(errors, [])));
  const page = await profile.newPage();
  page.on("dialog", (dialog) => dialog.accept());
  await page.goto(url);
  return page;
}

const button = (page, name) => page.getByRole("button", { name, exact: true });
const answers = (page) => page.getByRole("article", { name: "Answer" });
const questions = (page) => page.getByRole("article", { name: "Your message" });
const sidebar = (page) => page.locator(".conversation");
/** It looks at every frame, where a locator waits longer and longer, and an answer takes only seconds. */
const writing = (page, text) => page.waitForFunction((text) => document.querySelector("[aria-busy=true]")?.textContent.includes(text), text);
const answered = (page, text) => page.locator("[aria-busy=false]", { hasText: text }).waitFor();

async function say(page, text) {
  await page.getByRole("textbox", { name: "Message", exact: true }).fill(text);
  await button(page, "Send").click();
}

async function attach(t, page, name, bytes) {
  const directory = mkdtempSync(join(tmpdir(), "a2a-edge-attachment-"));
  t.after(() => rmSync(directory, { recursive: true }));
  writeFileSync(join(directory, name), bytes);
  await page.locator("input[type=file]").setInputFiles(join(directory, name));
}

async function assertPolicyOnce(page) {
  await answered(page, POLICY);
  const text = await answers(page).innerText();
  assert.deepEqual([text.split("30 days").length - 1, await page.getByRole("row").count()], [1, 4]);
}

test("it shows reasoning and tool calls, runs a tool in the page, and has a refund approved through a form", async (t) => {
  const page = await visit(t);
  await assertAccessible(page);
  await button(page, "Where is order 1043?").click();
  await answered(page, /Reasoning.*look it up first.*findOrder Done.*Linen throw/s);
  await say(page, "What time is it?");
  await answered(page, `${new Date().getFullYear()} at`);

  const form = page.getByRole("form", { name: "Approval" });
  await say(page, "Refund 1043");
  await form.getByLabel("If not, why?").fill("I like it after all");
  await assertAccessible(page);
  await button(page, "Deny").click();
  await answered(page, /I could not do that.*I like it after all/);
  await say(page, "Refund 1042");
  await form.waitFor();
  await page.reload();
  await button(page, "Approve").dblclick();
  await answered(page, "$89.00 for order 1042");
  assert.deepEqual(await page.locator("summary", { hasText: "refundOrder" }).allTextContents().then((all) => all.map((text) => text.trim())), ["refundOrder Denied", "refundOrder Done"]);
  assert.deepEqual([await questions(page).count(), await form.count(), await page.getByRole("alert").count()], [4, 0, 0]);
});

test("an answer is whole and shown once after a reload, and after SIGKILL", async (t) => {
  const page = await visit(t);
  await say(page, "Returns?");
  await writing(page, "30 days");
  await page.reload();
  await assertPolicyOnce(page);

  await button(page, "New chat").click();
  await say(page, "Your policy?");
  await writing(page, "30 days");
  await server.kill();
  await page.getByText("Reconnecting…").waitFor();
  await server.start();
  await assertPolicyOnce(page);
});

test("stop cancels the answer, and the conversation goes on", async (t) => {
  const page = await visit(t);
  await page.evaluate(() => {
    new MutationObserver((_, observer) => {
      if (!document.querySelector("[aria-busy=true]")?.textContent.includes("Our returns")) return;
      observer.disconnect();
      document.querySelector("[aria-label=Stop]").click();
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  await say(page, "Returns?");
  await answered(page, "Stopped");
  await say(page, "hello");
  await answered(page, "you have said: Returns? | hello");
  assert.doesNotMatch(await answers(page).first().innerText(), /send you another/);
});

test("regenerate and edit leave the agent's memory as one | edited, also after a reload", async (t) => {
  const page = await visit(t);
  for (const text of ["one", "two"]) await say(page, text).then(() => answered(page, new RegExp(`${text}$`)));
  await button(page, "Regenerate").last().click();
  await writing(page, "scripted");
  await answered(page, /said: one \| two$/);
  await button(page, "Edit").last().click();
  await page.getByLabel("Edited message").fill("edited");
  await button(page, "Save and send").click();
  await answered(page, /said: one \| edited$/);
  await page.reload();
  await answered(page, /said: one \| edited$/);
  assert.deepEqual(await questions(page).allTextContents(), ["one", "edited"]);
});

test("a small attachment and one of 100 MB reach the agent, and download again from the stored conversation", async (t) => {
  const page = await visit(t);
  await page.evaluate(() => {
    globalThis.shares = new Set();
    const note = () => globalThis.shares.add(document.querySelector("[role=progressbar]")?.ariaValueNow);
    new MutationObserver(note).observe(document.body, { subtree: true, attributes: true });
  });
  const files = { "reçu & co.pdf": randomBytes(3000), "scan.pdf": randomBytes(100_000_000) };
  for (const [name, bytes] of Object.entries(files)) {
    await attach(t, page, name, bytes);
    await say(page, "Here");
    await answered(page, `I have ${name}.`);
  }
  assert.ok(await page.evaluate(() => [...globalThis.shares].some((share) => share > 0 && share < 100)), "progress");
  await page.reload();
  for (const [name, bytes] of Object.entries(files)) {
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
    assert.deepEqual([download.suggestedFilename(), readFileSync(await download.path()).equals(bytes)], [name, true]);
  }
});

test("a file over the limit is refused, an upload can be stopped, and the draft comes back", async (t) => {
  const page = await visit(t);
  const draft = page.getByRole("textbox", { name: "Message", exact: true });
  await attach(t, page, "huge.bin", Buffer.alloc(105_000_000));
  await say(page, "Too much");
  await page.getByRole("alert").getByText("huge.bin has 105 MB, and the agent takes at most 104.85 MB").waitFor();
  await button(page, "Remove huge.bin").click();
  assert.equal(await draft.inputValue(), "Too much");

  await page.route("**/edge/files?*", () => {});
  await attach(t, page, "slow.bin", Buffer.alloc(1_000_000));
  await button(page, "Send").click();
  await page.getByRole("progressbar").waitFor({ state: "attached" });
  await Promise.all([page.waitForEvent("requestfailed"), button(page, "Stop").click()]);
  await button(page, "Remove slow.bin").waitFor();
  assert.deepEqual([await draft.inputValue(), await questions(page).count()], ["Too much", 0]);
});

test("a conversation is renamed and deleted from the sidebar", async (t) => {
  const page = await visit(t);
  await say(page, "hello");
  await answered(page, /said: hello$/);
  for (const [title, verb] of [["hello", "Rename"], ["Greetings", "Delete"]]) {
    await button(page, `Options for ${title}`).click();
    await page.getByRole("menuitem", { name: verb }).click();
    if (verb === "Rename") await page.getByLabel("Title").fill("Greetings");
    await page.getByRole("dialog").getByRole("button", { name: verb }).click();
  }
  await page.getByText("How can I help?").waitFor();
  await page.reload();
  await page.getByText("Your conversations will be here.").waitFor();
  assert.equal(new URL(page.url()).pathname, "/");
});

test("a second profile lists, opens and continues a conversation by the user's link, and a stranger cannot", async (t) => {
  const first = await visit(t);
  await say(first, "Refund 1042");
  await button(first, "Approve").waitFor();
  const address = first.url();
  await button(first, "New chat").click();
  await say(first, "hello");
  await answered(first, /said: hello$/);
  await button(first, "Continue on another device").click();

  const second = await visit(t, await first.evaluate(() => navigator.clipboard.readText()), { viewport: { width: 390, height: 800 } });
  await button(second, "Conversations").click();
  await sidebar(second).nth(1).waitFor();
  assert.match((await sidebar(second).allTextContents()).join("\n"), /^hello.*\nRefund 1042Waiting for you$/);
  await sidebar(second).nth(1).click();
  await button(second, "Approve").click();
  await answered(second, "$89.00");
  assert.equal(await second.evaluate(() => document.documentElement.scrollWidth), 390);

  const stranger = await visit(t, address);
  await say(stranger, "mine");
  await answered(stranger, /said: mine$/);
  await sidebar(stranger).waitFor();
  assert.deepEqual([await questions(stranger).allTextContents(), await sidebar(stranger).count()], [["mine"], 1]);
});

test("a stranger who knows a conversation's id and a file's address reaches neither", async (t) => {
  const [owner, stranger] = [await visit(t), await visit(t)];
  await attach(t, owner, "private.pdf", randomBytes(1_000_000));
  const isMessage = (request) => !request.url().includes("/edge/") && request.postData()?.includes("/edge/files/");
  const [sent] = await Promise.all([owner.waitForRequest(isMessage), say(owner, "Here")]);
  await answered(owner, "I have private.pdf.");
  const statuses = (page, facts) =>
    page.evaluate(async ({ url, contextId }) => {
      const headers = { Authorization: `Bearer ${localStorage.getItem("guest-key")}` };
      const status = async (route, method, body) => (await fetch(`/agent/a2a/edge/${route}`, { method, headers, body: JSON.stringify(body) })).status;
      const conversation = `conversations/${contextId}`;
      return [await status(conversation, "GET"), await status("files/link", "POST", { url, contextId }), (await fetch(url, { headers })).status, await status(conversation, "DELETE")];
    }, facts);
  const facts = { url: /"url":"(.*?)"/.exec(sent.postData())[1], contextId: new URL(owner.url()).pathname.split("/").at(-1) };
  assert.deepEqual(await statuses(stranger, facts), [404, 404, 403, 404]);
  assert.deepEqual(await statuses(owner, facts), [200, 200, 403, 200]);
});

test("a stranger who writes in a conversation's id neither reads nor changes its `turn.state`", async (t) => {
  const path = join(project, "agent/index.ts");
  const template = readFileSync(path, "utf8");
  t.after(() => writeFileSync(path, template));
  const remembering = `async run(turn) {
    const earlier = await turn.state.get("note");
    await turn.state.set("note", turn.text);
    if (turn.text) return turn.say(\`In \${turn.contextId}, \${turn.text} follows \${earlier ?? "nothing"}.\`);`;
  writeFileSync(path, template.replace("async run(turn) {", remembering));
  await run(project, "npx", "vite", "build");
  const app = await serveApp(project);
  t.after(app.stop);

  const owner = await visit(t, app.url);
  await say(owner, "private");
  await answered(owner, "private follows nothing.");
  const contextId = new URL(owner.url()).pathname.split("/").at(-1);
  const stranger = await visit(t, owner.url());
  await say(stranger, "prying");
  await answered(stranger, `In ${contextId}, prying follows nothing.`);
  await say(owner, "again");
  await answered(owner, `In ${contextId}, again follows private.`);
});

test("two tabs see each other's turns as they are written, and only the sender runs a tool in the page", async (t) => {
  const here = await visit(t);
  await say(here, "one");
  await answered(here, /said: one$/);
  const there = await here.context().newPage();
  await there.goto(here.url());
  await answered(there, /said: one$/);
  await say(here, "Returns?");
  await writing(there, "Our returns policy");
  await Promise.all([answered(there, POLICY), answered(here, POLICY)]);
  await say(there, "What time is it?");
  for (const page of [here, there]) await answered(page, "Where you are");
  assert.deepEqual([await here.getByRole("alert").count(), await there.getByRole("alert").count()], [0, 0]);
  assert.deepEqual(await questions(here).allTextContents(), ["one", "Returns?", "What time is it?"]);
});

test("its own test passes, `npm run dev` serves both halves, and it deploys as one Worker", async (t) => {
  assert.match(await run(project, "npm", "test"), /pass 1\b/);
  assert.match(await run(project, "npx", "wrangler", "deploy", "--dry-run"), /files from the assets directory[^]*A2A_TASKS/);
  const dev = await startDev(["npm", "run", "dev", "--", "--host", "127.0.0.1", "--port", "0"], { cwd: project, env });
  t.after(dev.kill);
  const page = await visit(t, dev.url);
  await say(page, "What time is it?");
  await answered(page, "Where you are");
  await page.reload();
  await answered(page, "Where you are");
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("its build also works where a2a-edge is linked from the checkout, which has a React of its own", async (t) => {
  const installed = join(project, "node_modules/a2a-edge");
  renameSync(installed, `${installed}-aside`);
  symlinkSync(join(root, "pkg"), installed);
  t.after(() => (rmSync(installed), renameSync(`${installed}-aside`, installed)));
  await run(project, "npm", "run", "build");
  const linked = await serveApp(project);
  t.after(linked.stop);
  const page = await visit(t, linked.url);
  await say(page, "hello");
  await answered(page, /said: hello$/);
});
