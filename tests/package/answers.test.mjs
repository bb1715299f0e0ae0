import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Chat } from "@ai-sdk/react";
import { Conversation, closingOf, connect, reasoningOf, textOf, textPieces } from "a2a-edge";
import { A2AChatTransport } from "a2a-edge/ai-sdk";
import { startWorkerd } from "../support/workerd.mjs";
import { SHAPES, serveShapes } from "./support/answer-shapes.mjs";
import { cli, startCli } from "./support/cli.mjs";
import { append, artifact, card, events, message, mockAgent, set, status, task } from "./support/mock-agent.mjs";

const [shapes, server] = await Promise.all([serveShapes(SHAPES), startWorkerd()]);
after(() => Promise.all([shapes.stop(), server.stop()]));

function shown(pieces) {
  const sections = new Map();
  for (const { id, text, replace } of pieces) sections.set(id, (replace ? "" : (sections.get(id) ?? "")) + text);
  return [...sections.values()].filter(Boolean).join("\n\n");
}

async function chatParts(options) {
  const chat = new Chat({ transport: new A2AChatTransport(options) });
  await chat.sendMessage({ text: "Where?" });
  assert.equal(chat.error, undefined);
  const joined = (type) => chat.lastMessage.parts.filter((part) => part.type === type).map(({ text }) => text).join("\n\n");
  return [joined("text"), joined("reasoning")];
}

SHAPES.forEach(({ name, text, printed = text, reasoning = "", draft }, index) => {
  test(`${name}: every reader gives the answer, once`, async () => {
    const url = `${shapes.url}/${index}`;
    const agent = await connect(url);

    const reply = JSON.parse(JSON.stringify(await agent.send("Where?")));
    assert.deepEqual([textOf(reply), reasoningOf(reply)], [text, reasoning], "send");

    const updates = await Array.fromAsync(agent.stream("Where?"));
    assert.equal(textOf(updates.at(-1).task ?? updates.at(-1).event.message), text, "the last update");
    const pieces = await Array.fromAsync(textPieces(updates));
    assert.deepEqual([shown(pieces), pieces.filter(({ replace }) => replace)], [text, []], "textPieces");

    const live = await Array.fromAsync(textPieces(updates, { live: true }));
    assert.equal(shown(live), text, "live");
    assert.equal(live.some(({ replace }) => replace), !text.startsWith(draft ?? ""), "only progress is replaced");
    const early = updates.slice(0, updates.findLastIndex(({ interim }) => interim) + 1);
    const drafted = (await Array.fromAsync(textPieces(early.map((update) => ({ ...update, task: undefined, event: {} })), { live: true })));
    assert.equal(shown(drafted.filter((piece) => piece.text)), draft ?? "", "before the answer");

    const conversation = new Conversation(agent);
    let lastDraft;
    conversation.subscribe(({ turns }) => (lastDraft = turns[0]?.draft ?? lastDraft));
    const turn = await conversation.send("Where?");
    assert.deepEqual([turn.text, turn.reasoning ?? "", turn.draft, lastDraft], [text, reasoning, undefined, draft], "Conversation");
    assert.equal((await conversation.resume()).text, text, "a turn that is over is not followed again");

    for (const live of [false, true]) assert.deepEqual(await chatParts({ agent, live }), [text, reasoning], "the AI SDK");
    assert.equal((await cli(["send", url, "Where?"])).stdout, printed && `${printed}\n`, "the command line");
  });
});

test("the command line prints tokens with --live, once", async () => {
  const index = SHAPES.findIndex(({ name }) => name.startsWith("tokens, their whole text"));
  assert.equal((await cli(["send", `${shapes.url}/${index}`, "Where?", "--live"])).stdout, "très très beau\n");
});

test("a pipe gets each artifact whole, though their chunks alternate", async (t) => {
  const chunks = ["a1 ", "b1 ", "a2", "b2"].map((text) => append(artifact(text[0], text)));
  const mixed = await serveShapes([{ stream: [task("WORKING"), ...chunks, status("COMPLETED")] }]);
  t.after(mixed.stop);
  assert.equal((await cli(["send", `${mixed.url}/0`, "go"])).stdout, "a1 a2\nb1 b2\n");
});

test("the agent's own events and status stay as it sent them, and a file in a WORKING status is kept", async () => {
  const drawn = { ...message("A map"), parts: [{ text: "A map" }, { raw: "AAE=" }] };
  const sent = [task("WORKING"), { statusUpdate: { taskId: "t", status: { state: "TASK_STATE_WORKING", message: drawn } } }, status("COMPLETED")];
  const updates = await Array.fromAsync((await mockAgent([events(sent)])).agent.stream("go"));
  assert.deepEqual(updates.map(({ event }) => event), sent);
  assert.deepEqual([updates.at(-1).task.status.message, closingOf(updates.at(-1).task)], [undefined, drawn]);
});

test("a long answer that each status repeats from its start does not pile up", async () => {
  const texts = Array.from({ length: 200 }, (_, index) => "word ".repeat(20 * (index + 1)));
  const sent = [task("WORKING"), ...texts.map((text) => status("WORKING", text)), status("COMPLETED")];
  const { agent } = await mockAgent([events(sent)], { taskLimitBytes: 50_000 });
  const updates = await Array.fromAsync(agent.stream("go"));
  assert.deepEqual(updates.at(-1).task.history.map(textOf), [...texts.slice(0, 10), texts.at(-1)]);
  assert.equal(textOf(updates.at(-1).task), texts.at(-1));
  assert.equal(updates.map(({ interim }) => interim?.text).join(""), texts.at(-1));
});

test("stored and listed tasks have their answer too, unless the list leaves out artifacts", async () => {
  const stored = task("COMPLETED", { history: [message("Lisbon")] }).task;
  const page = () => Response.json({ tasks: [task("COMPLETED").task, stored] });
  const { agent } = await mockAgent([Response.json(stored), page, page]);
  assert.equal(textOf(await agent.getTask("t")), "Lisbon");
  assert.deepEqual((await agent.listTasks({ includeArtifacts: true })).tasks.map(textOf), ["", "Lisbon"]);
  assert.deepEqual((await agent.listTasks()).tasks.map(textOf), ["", ""]);
});

test("a turn that says what an earlier turn said still has text", async () => {
  const earlier = task("INPUT_REQUIRED", { artifacts: [artifact("a", "Yes")] });
  const { agent } = await mockAgent([events([earlier, status("COMPLETED", "Yes")])]);
  const pieces = textPieces(agent.stream("Sure?", { taskId: "t" }), { after: earlier.task });
  assert.equal(shown(await Array.fromAsync(pieces)), "Yes");
});

test("a request for authorisation is given once, and taken back when the task goes on", async () => {
  const asks = [task("WORKING"), status("AUTH_REQUIRED", "Approve")];
  const { agent } = await mockAgent([events(asks), events([...asks, status("WORKING"), set(artifact("a", "Paid")), status("COMPLETED")])]);
  assert.deepEqual(await Array.fromAsync(textPieces(agent.stream("go"))), [{ id: "m", text: "Approve", replace: false }]);
  const pieces = await Array.fromAsync(textPieces(agent.stream("go")));
  assert.deepEqual([pieces[0].text, shown(pieces)], ["Approve", "Paid"]);
});

test("awaitAuth's message shows while the stream stays open", async (t) => {
  const [url, text] = [`${server.url}/probe`, "Approve this task in the application."];
  const agent = await connect(url, { auth: "alice-key" });
  const pieces = textPieces(agent.stream("await-auth"));
  assert.equal((await pieces.next()).value.text, text);
  await pieces.return();

  const conversation = new Conversation(agent);
  const seen = new Promise((resolve) => conversation.subscribe(({ turns, busy }) => turns[0]?.text && resolve([turns[0].text, busy])));
  conversation.send("await-auth").catch(() => {});
  assert.deepEqual(await seen, [text, true]);
  conversation.stop();

  const sending = startCli(["send", url, "await-auth", "--bearer", "alice-key"]);
  t.after(() => sending.child.kill());
  await sending.says(new RegExp(text));
  assert.equal(sending.child.exitCode, null);
});

test("an answer names its question only to an agent that declares the extension", async () => {
  const uri = "urn:a2a-edge:named-questions:v1";
  for (const [extensions, metadata] of [[[{ uri }], { [uri]: "q" }], [[], undefined]]) {
    const done = task("COMPLETED", { artifacts: [artifact("a", "Paid")] });
    const { agent, requests } = await mockAgent([Response.json(done), events([done])], { card: card({ capabilities: { streaming: true, extensions } }) });
    await agent.send("yes", { taskId: "t", questionId: "q" });
    await Array.fromAsync(agent.stream("yes", { taskId: "t", questionId: "q" }));
    assert.deepEqual(requests.map(({ json }) => json.message.metadata), [metadata, metadata]);
  }
});

test("half of a character is sent as U+FFFD, and a backslash before its spelling stays text", async () => {
  const [head, tail] = ["ab🙂".slice(0, 3), "🙂".slice(1)];
  const agent = await connect(`${server.url}/open`);
  const { task: echoed } = await agent.send([head, { data: { [tail]: `\\${tail}\\ud83d🙂` } }], { metadata: { head } });
  assert.deepEqual(echoed.artifacts[0].parts, [{ text: "ab\uFFFD" }, { data: { "\uFFFD": "\\\uFFFD\\ud83d🙂" } }]);
});
