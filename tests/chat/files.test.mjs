// The client's side of large files, with and without a bucket.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { after, test } from "node:test";
import { Conversation, connect, fileLimitBytes, linkFile, partsOf, toFile } from "a2a-edge";
import { until } from "../agents/support.mjs";
import { silence } from "../package/support/mock-agent.mjs";
import { says, startDesk } from "./desk.mjs";
import { newChat } from "./reading.mjs";

const desk = await startDesk();
after(desk.stop);

/** `requests` has the method and path of each request after the card's. `instead` can answer one. */
async function connectTo(path, auth = "alice-key", instead = () => undefined) {
  const requests = [];
  function send(url, init) {
    if (!url.endsWith("agent-card.json")) requests.push(`${init.method} ${new URL(url).pathname.replace(path, "")}`);
    return instead(url, init) ?? fetch(url, init);
  }
  return { agent: await connect(desk.server.url + path, { auth, fetch: send }), requests };
}

function unreadable(bytes, name) {
  const file = new File([new Uint8Array(bytes)], name);
  return Object.assign(file, { arrayBuffer: assert.fail, stream: assert.fail });
}

test("with no bucket, a file at the card's limit arrives, and a larger one is refused unread, in its own megabytes", async () => {
  const { agent, requests } = await connectTo("");
  const limit = fileLimitBytes(agent.card);
  await assert.rejects(agent.send(unreadable(7 * 2 ** 20, "scan.pdf")), { code: "TOO_LARGE", message: "scan.pdf has 7.35 MB, and the agent takes at most 6.28 MB" });
  await assert.rejects(new Conversation(agent).send([unreadable(limit, "a"), unreadable(1, "b")]), { message: "The files have 6.29 MB, and the agent takes at most 6.28 MB" });
  assert.deepEqual(requests, []);
  assert.equal((await agent.send(["ping", new File([new Uint8Array(limit)], "fits.bin")])).message.parts[0].text, "pong");
});

test("with a bucket the same call uploads, with progress, and both copies come back byte for byte", async () => {
  const { agent, requests } = await connectTo("/bucket");
  const files = [new File([randomBytes(7_000_000)], "é & ?.bin", { type: "application/x-test" }), new File([], "empty")];
  const chat = new Conversation(agent);
  const loaded = new Set();
  chat.subscribe(({ upload }) => upload && loaded.add(`${upload.loaded} of ${upload.total}`));
  const turn = await chat.send(["copy", ...files]);
  assert.deepEqual([requests, [...loaded], chat.state.upload], [["POST /a2a/edge/files", "POST /a2a/edge/files", "POST /a2a"], ["0 of 7000000", "7000000 of 7000000"], undefined]);
  for (const source of [turn.message, turn]) {
    for (const [index, { file }] of partsOf(source).slice(-2).entries()) {
      const copy = await toFile(await linkFile(agent, file, { taskId: turn.task.id }));
      assert.deepEqual([copy.name, Buffer.compare(await copy.bytes(), await files[index].bytes())], [files[index].name, 0]);
    }
  }
  assert.equal(partsOf(await chat.regenerate()).length, 2);
});

test("a small file stays inside its message", async () => {
  const { agent, requests } = await connectTo("/bucket");
  const { message } = await new Conversation(agent).send(["ping", new File(["hi"], "a.txt")]);
  assert.deepEqual([requests, message.parts[1].raw], [["POST /a2a"], "aGk="]);
  for (const part of [message.parts[1], { url: "https://elsewhere.example/a.txt" }]) assert.equal(await linkFile(agent, part, { contextId: "c" }), part);
});

test("an expired link is renewed for its caller, and for nobody else", async () => {
  const [{ agent }, { agent: bob }] = await Promise.all([connectTo("/brief"), connectTo("/brief", "bob-key")]);
  const { task } = await agent.send(["copy", new Uint8Array(300_000)]);
  const [part] = task.artifacts[0].parts;
  await until(() => toFile(part).then(() => false, ({ status }) => status === 403));
  const { contextId } = task;
  // On a busy machine the new link can expire too.
  const copy = await until(() => linkFile(agent, part, { contextId }).then(toFile).catch((error) => assert.equal(error.status, 403)));
  assert.equal(copy.size, 300_000);
  for (const stolen of [part, task.history[0].parts[1]]) await assert.rejects(linkFile(bob, stolen, { contextId }), { status: 404 });
});

test("cancel ends an upload, sends no message, and leaves the question open", async () => {
  const { agent, requests } = await connectTo("/bucket", "alice-key", (url, init) => (url.includes("/files") ? silence(init) : undefined));
  const chat = new Conversation(agent);
  const { task } = await chat.send("ask me");
  const sending = assert.rejects(chat.send(new Uint8Array(1_000_000)), { name: "AbortError" });
  await until(() => requests.length === 2);
  await Promise.all([chat.cancel(), sending]);
  assert.deepEqual([chat.state.busy, chat.state.upload, chat.state.turns.length, requests.length], [false, undefined, 1, 2]);
  assert.equal((await agent.getTask(task.id)).status.state, "TASK_STATE_INPUT_REQUIRED");
});

test("the model gets the latest files that fit, and a note for the others", async () => {
  const { agent } = await connectTo("/bucket");
  desk.play([[says("One")], [says("Two")]]);
  const picture = (name, bytes) => new File([new Uint8Array(bytes)], name, { type: "image/png" });
  const chat = new Conversation(agent);
  await chat.send([picture("small.png", 10), picture("old.png", 5_000_000)]);
  await chat.send([picture("new.png", 5_000_000), picture("huge.png", 9_000_000)]);
  const note = (name) => `The file "${name}" could not be read: it is too large to give to the model`;
  assert.deepEqual(desk.prompts()[1], [`user: [small.png image/png] ${note("old.png")}`, "assistant: One", `user: [new.png image/png] ${note("huge.png")}`]);
});

test("useChat uploads once, though its message has to go again, and the model reads the file in later turns", async () => {
  let isDown = true;
  const { agent, requests } = await connectTo("/bucket", "alice-key", (url) => (isDown && url.endsWith("/a2a") ? new Response("", { status: 400 }) : undefined));
  const heard = [];
  const chat = newChat(agent, {}, { onUpload: ({ loaded }) => heard.push(loaded) });
  desk.play([[says("Seen")], [says("Still")]]);
  const url = `data:text/plain;base64,${btoa("x".repeat(300_000))}`;
  await chat.sendMessage({ text: "Look", files: [{ type: "file", filename: "a.txt", mediaType: "text/plain", url }] });
  assert.equal(chat.status, "error");
  isDown = false;
  await chat.regenerate();
  await chat.sendMessage({ text: "Again" });
  assert.deepEqual([heard, requests.filter((request) => request.endsWith("files")).length], [[0, 300_000], 1]);
  assert.ok(desk.prompts()[1][0] === `user: The file "a.txt":\n${"x".repeat(300_000)} Look`);
});
