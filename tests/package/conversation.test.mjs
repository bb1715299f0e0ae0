import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Conversation, connect } from "a2a-edge";
import { startWorkerd } from "../support/workerd.mjs";
import * as mock from "./support/mock-agent.mjs";

const { append, artifact, chunksText, events, mockAgent, set, silence, status, task } = mock;

const server = await startWorkerd();
after(server.stop);
const agent = await connect(`${server.url}/open`);

const reloaded = (conversation, source = agent) =>
  new Conversation(source, { saved: JSON.parse(JSON.stringify(conversation.save())) });

const until = (conversation, holds) =>
  new Promise((resolve) => conversation.subscribe((state) => holds(state) && resolve()));

test("turns share a context, and an answer goes to the task that asked, after a reload too", async () => {
  const chat = new Conversation(() => connect(`${server.url}/open`));
  const first = await chat.send("Hello");
  const direct = await chat.send("reply Hi");
  const asked = await chat.send("ask");
  assert.deepEqual([first.text, direct.text, direct.task], ["Hello", "Hi", undefined]);
  assert.equal(asked.task.contextId, first.task.contextId);
  assert.equal(asked.task.status.state, "TASK_STATE_INPUT_REQUIRED");

  const later = reloaded(chat);
  assert.equal((await later.resume()).text, asked.text);
  const answered = await later.send("Paris");
  assert.deepEqual([answered.task.id, answered.text], [asked.task.id, "Paris"]);
  assert.notEqual((await later.send("Next")).task.id, asked.task.id);
  assert.deepEqual([later.state.turns.length, later.state.busy], [5, false]);
});

test("a turn saved mid-stream is resumed to the exact text", async () => {
  const chat = new Conversation(agent);
  const sending = chat.send("chunks 20 20 4");
  await until(chat, ({ turns }) => turns[0]?.text);
  await assert.rejects(chat.send("too soon"), { code: "CONVERSATION_BUSY" });
  chat.stop();
  await assert.rejects(sending, { name: "AbortError" });
  assert.equal((await reloaded(chat).resume()).text, chunksText(20, 4));
});

test("cancel reaches a task that is not yet named, and one that waits", async () => {
  const chat = new Conversation(agent);
  const [running] = await Promise.all([chat.send("chunks 1000 100 1"), chat.cancel()]);
  assert.equal(running.task.status.state, "TASK_STATE_CANCELED");
  await chat.send("ask");
  await chat.cancel();
  assert.equal(chat.state.turns[1].task.status.state, "TASK_STATE_CANCELED");
  assert.equal((await chat.send("Fresh")).message.taskId, undefined);
});

test("a message for a task that waits for authorisation goes to that task", async () => {
  const chat = new Conversation(agent);
  const waiting = chat.send("auth").catch((error) => assert.equal(error.name, "AbortError"));
  await until(chat, ({ turns }) => turns[0]?.task?.status.state === "TASK_STATE_AUTH_REQUIRED");
  const { task, text } = await chat.send("granted");
  await waiting;
  assert.deepEqual([task.id, text], [chat.state.turns[0].task.id, "granted"]);
});

test("an answer to a task that ended elsewhere fails once, and the conversation goes on", async () => {
  const chat = new Conversation(agent);
  await agent.cancelTask((await chat.send("ask")).task.id);
  await assert.rejects(chat.send("Paris"), { code: "UNSUPPORTED_OPERATION" });
  assert.equal(reloaded(chat).state.turns[1].error.code, "UNSUPPORTED_OPERATION");
  assert.equal((await chat.send("Again")).text, "Again");
});

test("a turn's text has only its own sections, with replacements applied", async () => {
  const { agent } = await mockAgent([
    events([task("WORKING"), set(artifact("old", "Plan")), status("INPUT_REQUIRED", "Go?")]),
    events([
      task("WORKING", { artifacts: [artifact("old", "Plan")] }),
      append(artifact("a", "one")),
      append(artifact("b", "draft")),
      append(artifact("a", " two")),
      set(artifact("b", "final")),
      append(artifact("b", "!")),
      status("COMPLETED"),
    ]),
  ]);
  const chat = new Conversation(agent);
  assert.equal((await chat.send("Start")).text, "Plan\n\nGo?");
  assert.equal((await chat.send("Yes")).text, "one two\n\nfinal!");
});

test("resuming ends at a question asked meanwhile", async () => {
  const saved = { version: 1, turns: [{ message: mock.message("Start"), text: "", ...task("WORKING") }] };
  const { agent } = await mockAgent([events([task("INPUT_REQUIRED")], { staysOpen: true })]);
  const turn = await new Conversation(agent, { saved }).resume();
  assert.equal(turn.task.status.state, "TASK_STATE_INPUT_REQUIRED");
});

test("a reload before the first event is an unknown outcome, and sends nothing", async () => {
  const sent = Promise.withResolvers();
  const { agent, requests } = await mockAgent([(request) => (sent.resolve(), silence(request))]);
  const chat = new Conversation(agent);
  const sending = chat.send("Pay");
  await sent.promise;
  assert.equal((await reloaded(chat, agent).resume()).error.code, "OUTCOME_UNKNOWN");
  assert.equal(requests.length, 1);
  chat.stop();
  await assert.rejects(sending, { name: "AbortError" });
});

test("a failed connection is tried again by the next send", async () => {
  const addresses = [`${server.url}/nothing.json`, `${server.url}/open`];
  const chat = new Conversation(() => connect(addresses.shift()));
  await assert.rejects(chat.send("One"), { code: "DISCOVERY" });
  assert.equal((await chat.send("Two")).text, "Two");
});

test("another version of the saved format is refused", () => {
  for (const saved of [{ version: 3, turns: [] }, { version: 2 }, { version: 2, turns: [{ message: "m" }] }, { version: 1 }, { version: 1, turns: [null] }]) {
    assert.throws(() => new Conversation(agent, { saved }), { code: "INVALID_PARAMS", field: "saved" });
  }
});
