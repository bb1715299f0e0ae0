import assert from "node:assert/strict";
import { after, test } from "node:test";
import { A2AError, Conversation, connect, keepTrying } from "a2a-edge";
import { until } from "../agents/support.mjs";
import { startWorkerd } from "../support/workerd.mjs";
import { agentNetwork, throughJson } from "./support/agent-network.mjs";
import * as mock from "./support/mock-agent.mjs";

const { artifact, chunksText, events, mockAgent, set, silence, status, task } = mock;

const server = await startWorkerd();
after(server.stop);
const address = `${server.url}/open`;
const agent = await connect(address);

const last = (chat) => chat.state.turns.at(-1);
const stateOf = (turn) => turn.task?.status.state;
const tasksIn = async (contextId) => (await agent.listTasks({ contextId })).tasks.length;

/** Sends `text`, and leaves before the agent's reply. Gives what a page would have stored. */
async function leaveUnanswered(chat, network, text) {
  const count = network.sent.length;
  network.deaf = true;
  const sending = chat.send(text);
  await until(() => network.sent.length > count);
  const saved = throughJson(chat.pack());
  chat.stop();
  await assert.rejects(sending, { name: "AbortError" });
  network.hear();
  return saved;
}

test("a conversation that keeps trying says why, and ends with the exact text", async () => {
  const network = agentNetwork(address);
  const chat = new Conversation(network.connect, { keepTrying: true });
  const sending = chat.send("chunks 20 20 4");
  await until(() => last(chat)?.text);
  network.cut();
  await until(() => chat.state.reconnecting);
  assert.deepEqual([chat.state.reconnecting.code, chat.state.busy, last(chat).error], ["NETWORK", true, undefined]);
  network.down = false;
  await chat.resume();
  assert.equal((await sending).text, chunksText(20, 4));
  assert.deepEqual([chat.state.reconnecting, chat.state.busy], [undefined, false]);
});

test("without keepTrying it gives up, and the next send brings that turn up to date", async () => {
  const network = agentNetwork(address);
  const chat = new Conversation(network.connect);
  const sending = chat.send("chunks 20 20 4");
  await until(() => last(chat)?.text);
  network.cut();
  await assert.rejects(sending, { code: "NETWORK" });
  network.down = false;
  await Array.fromAsync(agent.subscribe(last(chat).task.id));
  await chat.send("Next");
  assert.deepEqual(chat.state.turns.map(({ text, error }) => [text, error]), [[chunksText(20, 4), undefined], ["Next", undefined]]);
});

test("an earlier turn whose task still runs is followed beside the later ones", async () => {
  const chat = new Conversation(agent, { keepTrying: true });
  const sending = chat.send("chunks 40 40 4");
  await until(() => last(chat)?.text);
  chat.stop();
  await assert.rejects(sending, { name: "AbortError" });
  const saved = throughJson(chat.save());
  assert.equal((await chat.send("Next")).text, "Next");
  const later = new Conversation(agent, { saved: { ...saved, turns: [...saved.turns, chat.save().turns[1]] } });
  await later.resume();
  for (const { state } of [chat, later]) assert.equal(state.busy, false);
  for (const each of [chat, later]) {
    await until(() => stateOf(each.state.turns[0]) === "TASK_STATE_COMPLETED");
    assert.deepEqual(each.state.turns.map(({ text }) => text), [chunksText(40, 4), "Next"]);
  }
});

test("a card that cannot be fetched is waited for by a turn under way, and fails a new message at once", async () => {
  const network = agentNetwork(address);
  const saved = await leaveUnanswered(new Conversation(network.connect), network, "Hello");
  const source = () => (source.works ? agent : Promise.reject(new A2AError("NETWORK", "No card")));
  await assert.rejects(new Conversation(source, { keepTrying: true }).send("New"), { message: "No card" });
  const chat = new Conversation(source, { saved, keepTrying: true });
  const resuming = chat.resume();
  await until(() => chat.state.reconnecting?.message === "No card");
  source.works = true;
  assert.equal((await resuming).text, "Hello");
});

test("keepTrying waits longer each time up to half a minute, obeys the agent, and stops at a refusal", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout", "Date"] });
  const slowDown = Object.assign(new A2AError("RESOURCE_EXHAUSTED", "Later"), { retryAfterMs: 90_000 });
  const failures = [...Array.from({ length: 7 }, () => new A2AError("NETWORK", "Down")), slowDown, new A2AError("UNAUTHENTICATED", "No")];
  const [times, heard] = [[], []];
  const call = async () => Promise.reject(failures[times.push(Date.now()) - 1]);
  const outcome = keepTrying(call, { onReconnecting: (cause) => heard.push(cause) }).catch((error) => error);
  while (times.length < failures.length) await new Promise(setImmediate).then(() => t.mock.timers.tick(50));
  assert.equal((await outcome).code, "UNAUTHENTICATED");
  for (const [index, longest] of [1, 2, 4, 8, 16, 30, 30].entries()) {
    const waited = (times[index + 1] - times[index]) / 1000;
    assert.ok(waited >= longest * 0.74 && waited <= longest + 0.1, `${waited} s`);
  }
  assert.equal(Math.round((times[8] - times[7]) / 1000), 90);
  assert.deepEqual(heard, [...failures.slice(0, -1), undefined]);
});

test("a reload before the first event repeats the message's id, and the task runs once", async () => {
  const network = agentNetwork(address);
  const contextId = crypto.randomUUID();
  const saved = await leaveUnanswered(new Conversation(network.connect, { contextId }), network, "Pay");
  const chat = new Conversation(network.connect, { saved });
  assert.equal((await chat.resume()).text, "Pay");
  assert.deepEqual(network.sent, [network.sent[0], network.sent[0]]);
  assert.deepEqual([chat.state.turns.length, await tasksIn(contextId)], [1, 1]);
});

test("once the agent may have forgotten the id, only sendAgain repeats it", async (t) => {
  const network = agentNetwork(address);
  const contextId = crypto.randomUUID();
  const saved = await leaveUnanswered(new Conversation(network.connect, { contextId }), network, "Pay");
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() + 9 * 60_000 });
  const chat = new Conversation(network.connect, { saved, keepTrying: true });
  assert.deepEqual([(await chat.resume()).error.code, network.sent.length], ["OUTCOME_UNKNOWN", 1]);
  const { text, error } = await chat.sendAgain();
  assert.deepEqual([text, error, network.sent[1]], ["Pay", undefined, network.sent[0]]);
  assert.deepEqual([chat.state.turns.length, await tasksIn(contextId)], [1, 1]);
});

test("an agent that does not detect duplicates is never sent a message twice unasked", async () => {
  const cut = () => Promise.reject(new TypeError("cut"));
  const { agent, requests } = await mockAgent([cut, events([task("COMPLETED", { artifacts: [artifact("a", "Paid")] })])]);
  const chat = new Conversation(agent, { keepTrying: true });
  await assert.rejects(chat.send("Pay", { metadata: { trace: 1 } }), { code: "OUTCOME_UNKNOWN" });
  await chat.resume();
  assert.equal(requests.length, 1);
  await new Conversation(agent, { saved: throughJson(chat.pack()) }).sendAgain();
  assert.deepEqual(requests[1].json, requests[0].json);
});

test("an answer that had no first event is looked for in its task, and not sent again", async () => {
  const network = agentNetwork(address);
  const chat = new Conversation(network.connect);
  const asked = await chat.send("ask");
  const saved = await leaveUnanswered(chat, network, "Paris");
  for (const action of ["resume", "sendAgain"]) {
    const { task, text } = await new Conversation(network.connect, { saved })[action]();
    assert.deepEqual([task.id, text, network.sent.length], [asked.task.id, "Paris", 2]);
  }
});

test("resuming an answer does not end at the question that it answered", async () => {
  const question = task("INPUT_REQUIRED", { status: status("INPUT_REQUIRED", "Where?").statusUpdate.status });
  const answer = { ...mock.message("Paris", "2"), taskId: "t" };
  const turns = [{ message: mock.message("Go", "1"), text: "Where?", ...question }, { message: answer, text: "", ...question }];
  const { agent } = await mockAgent([events([question, set(artifact("a", "Booked")), status("COMPLETED")])]);
  assert.equal((await new Conversation(agent, { saved: { version: 1, turns } }).resume()).text, "Booked");
});

test("cancel frees a conversation whose agent is silent, and cancels the task once it is named", async () => {
  const network = agentNetwork(address);
  const chat = new Conversation(network.connect);
  network.deaf = true;
  const sending = chat.send("chunks 1000 100 1");
  await until(() => network.sent.length === 1);
  await chat.cancel();
  assert.deepEqual([chat.state.busy, last(chat).error.code], [false, "CANCELED"]);
  const reloaded = new Conversation(network.connect, { saved: throughJson(chat.pack()) });
  assert.deepEqual([(await reloaded.resume()).error.code, network.sent.length], ["CANCELED", 1]);
  network.deaf = false;
  const next = await chat.send("Next");
  network.hear();
  await sending;
  assert.deepEqual(chat.state.turns.map(stateOf), ["TASK_STATE_CANCELED", "TASK_STATE_COMPLETED"]);
  assert.equal(chat.state.contextId, next.task.contextId);
});

test("a canceled message that has not left never does, and one that was lost is not repeated", async () => {
  const connecting = Promise.withResolvers();
  const { agent, requests } = await mockAgent([silence]);
  const waiting = new Conversation(connecting.promise);
  await Promise.all([assert.rejects(waiting.send("Pay"), { name: "AbortError" }), waiting.cancel()]);
  connecting.resolve(agent);

  const network = agentNetwork(address);
  const offline = new Conversation(await network.connect(), { keepTrying: true });
  network.cut();
  const sending = assert.rejects(offline.send("Pay"), { name: "AbortError" });
  await until(() => offline.state.reconnecting);
  await Promise.all([offline.cancel(), sending]);
  network.down = false;
  await offline.resume();
  assert.deepEqual([requests, waiting.state.turns, network.sent, last(offline).error.code], [[], [], [], "CANCELED"]);
});

test("a second send is refused while an answer still reads its file", async () => {
  const chat = new Conversation(agent);
  await chat.send("ask");
  const first = chat.send(new File(["terms"], "contract.pdf"));
  await assert.rejects(chat.send("See attached"), { code: "CONVERSATION_BUSY" });
  assert.equal((await agent.getTask((await first).task.id)).history.at(-1).parts[0].filename, "contract.pdf");
});

test("setAgent goes on with the same conversation under a new credential", async () => {
  const chat = new Conversation(() => connect(`${server.url}/keyed`, { auth: "expired" }), { keepTrying: true });
  await assert.rejects(chat.send("Hello"), { code: "UNAUTHENTICATED" });
  chat.setAgent(() => connect(`${server.url}/keyed`, { auth: "alice-key" }));
  assert.deepEqual([(await chat.sendAgain()).text, chat.state.turns.length], ["Hello", 1]);
});

test("an answer names its question, and a refusal brings up the question that is open", async () => {
  const uri = "urn:a2a-edge:named-questions:v1";
  const asks = (id) => task("INPUT_REQUIRED", { status: { state: "TASK_STATE_INPUT_REQUIRED", message: mock.message(`Pay ${id}?`, id) } });
  const details = [{ "@type": "type.googleapis.com/google.rpc.ErrorInfo", domain: "a2a-protocol.org", reason: "UNSUPPORTED_OPERATION" }];
  const refusal = Response.json({ error: { code: 400, message: "That question is closed", details } }, { status: 400 });
  const stored = () => Response.json(asks("900").task);
  const card = mock.card({ capabilities: { streaming: true, extensions: [{ uri }] } });
  const { agent, requests } = await mockAgent([events([asks("5")]), refusal, stored, stored, events([task("COMPLETED", { artifacts: [artifact("a", "Paid")] })])], { card });
  const chat = new Conversation(agent);
  await chat.send("Order");
  await assert.rejects(chat.send("Yes"), { code: "UNSUPPORTED_OPERATION" });
  assert.equal(chat.state.turns[0].text, "Pay 900?");
  await chat.send("No");
  assert.deepEqual(requests.flatMap(({ json }) => json?.message.metadata?.[uri] ?? []), ["5", "900"]);
});

test("a message that is kept trying stops being repeated before the agent forgets its id", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() });
  const card = mock.card({ capabilities: { streaming: true, extensions: [{ uri: "urn:a2a-edge:duplicate-detection:v1" }] } });
  const { agent, requests } = await mockAgent(Array(50).fill(() => Promise.reject(new TypeError("cut"))), { card });
  const chat = new Conversation(agent, { keepTrying: true });
  const sending = assert.rejects(chat.send("Pay"), { code: "OUTCOME_UNKNOWN" });
  await new Promise((resolve) => chat.subscribe(({ reconnecting }) => reconnecting && requests.length > 1 && resolve()));
  t.mock.timers.tick(9 * 60_000);
  await Promise.all([chat.resume(), sending]);
  assert.deepEqual(requests.map(({ json }) => json), [requests[0].json, requests[0].json]);
});
