import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { test } from "node:test";
import { append, artifact, task } from "../package/support/mock-agent.mjs";
import { button, lastTurn, messageField, output, reaches, send } from "./chat.mjs";
import { attach, attachments, downloaded, sendTo, showPane, sidePane, useInspector } from "./inspector.mjs";

const world = useInspector();

const sent = (page) => page.getByRole("group", { name: "You" }).allInnerTexts();
const file = (name, size) => ({ name, mimeType: "application/octet-stream", buffer: randomBytes(size) });

function temporaryFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "a2a-edge-files-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** As from a file manager. */
async function drop(page, target, files) {
  const { x, y } = await target.boundingBox();
  const devtools = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await devtools.send("Input.dispatchDragEvent", { type, x: x + 30, y: y + 30, data: { items: [], files, dragOperationsMask: 1 } });
  }
}

test("after a reload, a large file that never arrived is named, with nothing to download or send again", async (t) => {
  const stub = world.stub({ calls: { SendStreamingMessage: (reply) => reply.error(-32603, "Out of order") } });
  const page = await world.open(t, stub.address);
  await attach(page, file("large.bin", 400_000));
  await send(page, "see this");
  await button(page, "Send again").waitFor();
  await page.reload();
  await lastTurn(page).getByText("large.bin was too large to keep").waitFor();
  assert.deepEqual(await lastTurn(page).getByRole("button").allInnerTexts(), []);
});

test("with the tab's storage full, a reload keeps the ids and the latest turns", async (t) => {
  const page = await world.open(t, world.agent("open"));
  await messageField(page).waitFor();
  await page.evaluate(() => {
    sessionStorage.setItem("room", "x".repeat(15_000));
    for (let size = 1 << 22, key = 0; size >= 1; ) {
      try {
        sessionStorage.setItem(`filler${key++}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
    sessionStorage.removeItem("room");
  });
  await send(page, `reply ${"long ".repeat(4000)}`);
  await lastTurn(page).getByRole("group", { name: "Agent" }).waitFor();
  await send(page, "ask");
  await reaches(page, "Needs input");
  await page.reload();
  await reaches(page, "Needs input");
  await send(page, "Lisbon");
  await reaches(page, "Completed");
  await showPane(page, "Tasks");
  await sidePane(page).getByText("1 in all").waitFor();
});

test("a chat that the first release saved opens whole, and its placeholders are not taken for files", async (t) => {
  const stub = world.stub();
  const page = await world.open(t);
  const placeholder = { text: "(large.bin was too large to keep across a reload.)", mediaType: "text/plain", filename: "large.bin" };
  const asked = (messageId, ...parts) => ({ messageId, role: "ROLE_USER", contextId: "c", parts });
  const done = task("COMPLETED", { artifacts: [artifact("a", "An old answer")] }).task;
  const turns = [
    { message: asked("1", { text: "An old question" }), task: done, text: "An old answer" },
    { message: asked("2", placeholder), text: "", error: { code: "TOO_LARGE", message: "Too large", status: 413, details: [] } },
  ];
  const timelines = { 1: [{ state: "TASK_STATE_WORKING" }, done.status] };
  const stored = {
    [`chat ${stub.address}/`]: { conversation: { version: 1, contextId: "c", turns }, timelines, earlier: [{ contextId: "b", title: "Older" }] },
    [`credential ${stub.address}/`]: { secrets: { bearer: "old-token" }, slots: [{ place: "header", name: "Authorization" }] },
  };
  await page.evaluate((stored) => Object.entries(stored).forEach(([key, value]) => sessionStorage.setItem(key, JSON.stringify(value))), stored);
  await page.goto(`${page.url()}?agent=${stub.address}/`);

  await page.getByText("An old answer").waitFor();
  assert.match(await page.getByRole("list", { name: "Timeline" }).innerText(), /Working.*Completed/s);
  await lastTurn(page).getByText("large.bin was too large to keep").waitFor();
  assert.deepEqual(await lastTurn(page).getByRole("button").allInnerTexts(), []);
  await sendTo(stub, page, "more");
  const { headers, params } = stub.requests.at(-1);
  assert.deepEqual([headers.authorization, params.message.contextId], ["Bearer old-token", "c"]);
  await page.getByRole("combobox", { name: "Show conversation" }).selectOption("1. Older");
});

test("a file that changed on disk is named, the draft stays, and attaching it again sends the new content", async (t) => {
  const path = join(temporaryFolder(t), "notes.bin");
  writeFileSync(path, "first");
  const page = await world.open(t, world.agent("open"));
  await attach(page, path);
  await messageField(page).fill("my notes");
  writeFileSync(path, "second version");
  utimesSync(path, new Date(), new Date(Date.now() + 5000));
  await button(page, "Send").click();
  await page.getByRole("alert").getByText("Could not read notes.bin").waitFor();
  assert.deepEqual([await messageField(page).inputValue(), await attachments(page)], ["my notes", ["notes.bin"]]);

  await attach(page, path);
  await button(page, "Send").click();
  assert.equal(String((await downloaded(page, button(output(page), "Download notes.bin"))).bytes), "second version");
});

test("a file dropped on the transcript is attached, and a folder is refused by name", async (t) => {
  const folder = temporaryFolder(t);
  writeFileSync(join(folder, "inside.txt"), "text");
  const page = await world.open(t, world.stub().address);
  await messageField(page).fill("my draft");
  await drop(page, page.getByRole("region", { name: "Conversation" }), [folder, join(folder, "inside.txt")]);
  await page.getByRole("alert").getByText(`Not attached: ${basename(folder)}`).waitFor();
  assert.deepEqual([await messageField(page).inputValue(), await attachments(page)], ["my draft", ["inside.txt"]]);
  assert.equal(page.context().pages().length, 1);
});

test("a 6.5 MB zip is refused on attaching, and can be attached anyway", async (t) => {
  const page = await world.open(t, world.stub().address);
  await attach(page, file("project.zip", 6_500_000), file("small.txt", 10));
  assert.match(await page.getByRole("alert").innerText(), /Not attached: project\.zip.*6\.5 MB.*takes 6 MB/s);
  assert.deepEqual(await attachments(page), ["small.txt"]);
  await button(page, "Attach anyway").click();
  assert.deepEqual(await attachments(page), ["small.txt", "project.zip"]);
});

test("pasting text with an image keeps both", async (t) => {
  const page = await world.open(t, world.stub().address);
  await messageField(page).focus();
  await page.evaluate(async () => {
    const canvas = new OffscreenCanvas(2, 2);
    canvas.getContext("2d");
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": "two cells", "image/png": await canvas.convertToBlob() })]);
  });
  await page.keyboard.press("ControlOrMeta+V");
  await page.getByRole("list", { name: "Attachments" }).waitFor();
  assert.deepEqual([await messageField(page).inputValue(), await attachments(page)], ["two cells", ["image.png"]]);
});

test("a draft outlasts an example and a reload, and a reload that would drop its files asks first", async (t) => {
  const page = await world.open(t, world.stub().address);
  await messageField(page).fill("my draft");
  for (const example of ["First example", "Second example"]) await button(sidePane(page), example).click();
  await page.reload();
  assert.equal(await messageField(page).inputValue(), "my draft\nSecond example");

  await messageField(page).click();
  await attach(page, file("kept.txt", 10));
  const asked = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  assert.equal((await asked).type(), "beforeunload");
  await (await asked).dismiss();
  assert.deepEqual(await attachments(page), ["kept.txt"]);
});

test("New conversation and Continue in the chat keep the transcript and the draft, across a reload too", async (t) => {
  const page = await world.open(t, world.agent("open"));
  for (const text of ["first job", "second job"]) {
    await send(page, text);
    await reaches(page, "Completed");
  }
  await messageField(page).fill("my draft");
  await showPane(page, "Tasks");
  await sidePane(page).getByText("first job").click();
  await button(page, "Continue in the chat").click();
  await page.getByRole("option", { name: "2. first job" }).first().waitFor({ state: "attached" });
  await button(page, "New conversation").click();
  await page.reload();

  const picker = page.getByRole("combobox", { name: "Show conversation" });
  await picker.selectOption("2. first job");
  assert.deepEqual(await sent(page), ["first job"]);
  await picker.selectOption("1. first job");
  assert.deepEqual(await sent(page), ["first job", "second job"]);
  assert.equal(await messageField(page).inputValue(), "my draft");
});

test("it says that it is reconnecting and keeps trying, also when a reload cannot fetch the card", async (t) => {
  const whole = task("COMPLETED", { artifacts: [artifact("a", "Lis", "bon")] });
  const calls = { SubscribeToTask: (reply) => reply.events(whole).end(), GetTask: (reply) => reply.result(whole.task) };
  const stub = world.stub({ calls });
  const page = await world.open(t, stub.address);
  const stream = await sendTo(stub, page, "capital?");
  stream.events(task("WORKING"), append(artifact("a", "Lis")));
  await output(page).getByText("Lis").waitFor();
  stub.isDown = true;
  stream.response.destroy();
  await lastTurn(page).getByText("Reconnecting…").waitFor();

  await page.reload();
  await lastTurn(page).getByText("Reconnecting…").waitFor();
  assert.deepEqual(await sent(page), ["capital?"]);
  stub.isDown = false;
  await reaches(page, "Completed");
  assert.equal(await output(page).innerText(), "Lisbon");
  assert.equal(await page.getByText(/Reconnecting|Could not connect/).count(), 0);
});
