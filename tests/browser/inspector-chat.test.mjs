import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { connect } from "a2a-edge";
import { root } from "../support/workerd.mjs";
import { button, isMidStream, lastTurn, messageField, output, reaches, send, showsEveryChunkOnce, signIn } from "./chat.mjs";
import { attach, downloaded, showPane, sidePane, signedIn, useInspector, useInterface } from "./inspector.mjs";

const world = useInspector();

test("a reload mid-stream carries on, with its timeline, and fetches an attachment that was too large to keep", async (t) => {
  const page = await world.open(t, world.agent("open"));
  await send(page, "reply an earlier turn");
  await lastTurn(page).getByRole("group", { name: "Agent" }).waitFor();
  const buffer = randomBytes(400_000);
  await attach(page, { name: "large.bin", mimeType: "application/octet-stream", buffer });
  await send(page, "chunks 80 50 4");
  await isMidStream(page);

  await page.reload();
  await showsEveryChunkOnce(page, 80);
  assert.match(await lastTurn(page).getByRole("list", { name: "Timeline" }).innerText(), /Working.*Completed/s);
  assert.deepEqual(await downloaded(page, button(page, "Download large.bin")), { name: "large.bin", bytes: buffer });
  assert.equal(await page.getByRole("group", { name: "Agent" }).first().innerText(), "an earlier turn");
  await showPane(page, "Wire");
  const calls = await sidePane(page).innerText();
  assert.match(calls, /SubscribeToTask/);
  assert.doesNotMatch(calls, /Send\w*Message/);
});

test("an answer goes to the task that asked, even after a reload", async (t) => {
  const page = await world.open(t, world.agent("open"));
  await send(page, "ask");
  await reaches(page, "Needs input");
  await page.reload();
  await page.getByPlaceholder("Answer the agent").waitFor();
  await send(page, "Lisbon");
  await reaches(page, "Completed");
  assert.equal(await output(page).innerText(), "Lisbon");
  assert.equal(await page.getByRole("status").textContent(), "Task: Completed");
  await showPane(page, "Tasks");
  await sidePane(page).getByText("1 in all").waitFor();
});

test("a running task can be canceled, and a failed one shows as failed, over HTTP+JSON", async (t) => {
  const page = await world.open(t, world.agent("open"));
  await useInterface(page, "HTTP+JSON 1.0");
  await send(page, "chunks 1000 50 4");
  await isMidStream(page);
  await button(page, "Cancel task").click();
  await reaches(page, "Canceled");
  await send(page, "fail");
  await reaches(page, "Failed");
  await showPane(page, "Wire");
  await sidePane(page).getByText(/POST .*:cancel/).waitFor();
});

test("the chat works over A2A 0.3, whose calls the wire log names", async (t) => {
  const page = await world.open(t, world.agent("open"));
  await useInterface(page, "JSONRPC 0.3");
  await send(page, "chunks 5 1 4");
  await showsEveryChunkOnce(page, 5);
  await showPane(page, "Wire");
  await sidePane(page).getByText("message/stream").waitFor();
});

test("attachments come back as an image and as exact downloads", async (t) => {
  const page = await world.open(t, world.agent("open"));
  const picture = readFileSync(join(root, "www/extension/src/icon.png"));
  const buffer = randomBytes(3000);
  await messageField(page).waitFor();
  await attach(
    page,
    { name: "icon.png", mimeType: "image/png", buffer: picture },
    { name: "mistake.txt", mimeType: "text/plain", buffer },
    { name: "données.bin", mimeType: "application/octet-stream", buffer },
  );
  await button(page, "Remove mistake.txt").click();
  await send(page, "");
  await reaches(page, "Completed");

  const image = output(page).getByRole("img", { name: "icon.png" });
  assert.equal(await image.evaluate((element) => element.decode().then(() => element.naturalWidth)), 128);
  assert.doesNotMatch(await output(page).innerText(), /mistake/);
  assert.deepEqual(await downloaded(page, button(output(page), "Download données.bin")), { name: "données.bin", bytes: buffer });

  await send(page, "# A title");
  await reaches(page, "Completed");
  const text = await downloaded(page, lastTurn(page).getByRole("button", { name: /^Download .*\.md$/ }));
  assert.equal(String(text.bytes), "# A title");
});

test("a refused message is sent again after signing in, and signing out clears the tab", async (t) => {
  const page = await world.open(t, world.agent("keyed"));
  await send(page, "hello");
  await page.getByRole("alert").getByText("UNAUTHENTICATED").waitFor();
  await button(page, "Go to sign-in").click();
  await signIn(page, "alice-key");
  await button(page, "Sign out").waitFor();
  await button(page, "Send again").click();
  await reaches(page, "Completed");
  assert.equal(await output(page).innerText(), "hello");

  await button(page, "Sign out").click();
  await button(page, "Sign in").waitFor();
  assert.equal(await page.getByRole("article").count(), 0);
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify([sessionStorage, localStorage])), /alice-key|hello/);
});

test("tasks are paged, filtered, read and continued", async (t) => {
  const bob = await connect(world.agent("keyed"), { auth: "bob-key" });
  const { task: waiting } = await bob.send("ask");
  for (let index = 0; index < 21; index++) await bob.send([`job ${index}`, { data: { index } }]);

  const page = await world.open(t, world.agent("keyed"));
  await signedIn(page, "bob-key");
  await showPane(page, "Tasks");
  const tasks = sidePane(page);
  await tasks.getByText("22 in all").waitFor();
  await tasks.getByText("job 20").click();
  assert.deepEqual(JSON.parse(await tasks.locator(".artifact pre").innerText()), { index: 20 });
  await button(tasks, "Older").click();
  await tasks.getByText("job 0").waitFor();
  assert.equal(await tasks.locator("summary").count(), 2);

  await tasks.getByRole("combobox", { name: "State" }).selectOption("Needs input");
  await tasks.getByText("1 in all").waitFor();
  await tasks.locator("summary").click();
  await button(tasks, "Continue in the chat").click();
  await reaches(page, "Needs input");
  await send(page, "Porto");
  await reaches(page, "Completed");
  assert.equal((await bob.getTask(waiting.id)).status.state, "TASK_STATE_COMPLETED");
  await tasks.getByText("No tasks match.").waitFor();
});

test("an anonymous caller finds the tasks of an earlier conversation", async (t) => {
  const page = await world.open(t, world.agent("open"));
  await send(page, "first topic");
  await reaches(page, "Completed");
  await button(page, "New conversation").click();
  await showPane(page, "Tasks");
  await sidePane(page).getByText("No tasks match.").waitFor();
  assert.equal(await page.getByRole("article").count(), 0);
  await sidePane(page).getByRole("combobox", { name: "Conversation" }).selectOption("1. first topic");
  await sidePane(page).locator("summary", { hasText: "first topic" }).waitFor();
});
