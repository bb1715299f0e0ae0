import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { Conversation, connect } from "a2a-edge";
import { conversationStore } from "a2a-edge/store";
import { until } from "../agents/support.mjs";
import { startWorkerd } from "../support/workerd.mjs";
import { agentNetwork, memoryStorage, throughJson } from "./support/agent-network.mjs";
import { seededRandom } from "./support/cutting-proxy.mjs";
import * as mock from "./support/mock-agent.mjs";

const { append, artifact, events, mockAgent, status, task } = mock;

const server = await startWorkerd();
after(server.stop);
const address = `${server.url}/open`;
const agent = await connect(address);

const opened = (saved) => new Conversation(agent, { saved: throughJson(saved) });
const lengthOf = (value) => JSON.stringify(value).length;
const texts = (store) => store.get().turns.map(({ text }) => text);

function assertPacksWhole(chat) {
  assert.deepEqual(throughJson(opened(chat.pack()).save()), throughJson(chat.save()));
}

function mounted(t, storage, source = agent, options = {}) {
  const store = conversationStore(source, { storageKey: "chat", storage, ...options });
  t.after(store.subscribe(() => {}));
  return store;
}

test("a reload in an outage shows what had arrived, and then the rest", async (t) => {
  const [network, storage] = [agentNetwork(address), memoryStorage()];
  const store = mounted(t, storage, network.connect);
  void store.get().send("chunks 40 20 4");
  await until(() => texts(store)[0]?.length >= 20);
  network.cut();
  await until(() => store.get().reconnecting);

  const reloaded = mounted(t, storage, network.connect);
  assert.deepEqual(texts(reloaded), texts(store));
  store.get().stop();
  network.down = false;
  void reloaded.get().resume();
  await until(() => !reloaded.get().busy);
  assert.deepEqual(texts(reloaded), [mock.chunksText(40, 4)]);
});

test("a hundred questions in one task take little more space than their text", async () => {
  const history = [];
  const ask = ({ json: { message } }) => {
    const question = { ...mock.message("q".repeat(500), crypto.randomUUID()), taskId: "t", contextId: "c" };
    history.push({ ...message, taskId: "t", contextId: "c" }, question);
    return events([task("WORKING", { history: history.slice(0, -1) }), { statusUpdate: { taskId: "t", status: { state: "TASK_STATE_INPUT_REQUIRED", message: question } } }]);
  };
  const chat = new Conversation((await mockAgent(Array(100).fill(ask))).agent);
  for (let turn = 0; turn < 100; turn++) await chat.send("a".repeat(100));
  assert.equal(chat.state.turns.at(-1).task.history.length, 200);
  assert.ok(lengthOf(chat.pack()) < 2 * 100 * 600, `${lengthOf(chat.pack())} characters`);
  assertPacksWhole(chat);
});

test("text in chunks is written once, and comes back in its chunks", async () => {
  const chunks = Array.from({ length: 11_000 }, (_, index) => append(artifact(`a${index % 2}`, String(index).padEnd(10))));
  const chat = new Conversation((await mockAgent([events([task("WORKING"), ...chunks, status("COMPLETED", "Done")])])).agent);
  await chat.send("Write");
  assert.ok(lengthOf(chat.pack()) < 1.35 * 110_000, `${lengthOf(chat.pack())} characters`);
  assertPacksWhole(chat);
});

test("any conversation is unpacked to what it was, and within any limit keeps its last ids", () => {
  for (let seed = 1; seed <= 300; seed++) {
    const random = seededRandom(seed);
    const pick = (...choices) => choices[random(choices.length)];
    const some = (make, most = 4) => Array.from({ length: random(most) }, make);
    const text = () => pick("", "\n\n", "a", "ab", "\ud83d", "\ude00", "x".repeat(200));
    const part = () => ({ ...pick({ text: text() }, { text: text() }, { data: pick(null, 1, [2]) }, { raw: "AAAA".repeat(random(80)) }), ...pick({}, {}, { mediaType: "a/b" }) });
    const message = (messageId = pick("1", "2", "3")) => ({ messageId, role: "ROLE_AGENT", parts: some(part) });
    const grown = (list = [], make) => [...list.slice(0, pick(0, 1, 9, 9)), ...some(make, 3)];
    let before;
    const turns = some((_, index) => {
      const artifacts = grown(before?.artifacts, () => ({ artifactId: pick("1", "a"), parts: grown(before?.artifacts[0]?.parts, part) }));
      const history = grown(before?.history, () => message());
      before = { id: pick("t", "t", "u"), status: { state: "TASK_STATE_COMPLETED", message: pick(undefined, history.at(-1), message()) }, artifacts, history, closing: pick(undefined, null, message()) };
      return { message: message(`turn-${index}`), ...pick({ task: before }, { task: before, reply: message(), reasoning: text() }, { reply: message() }, {}), text: some(text).join("") };
    }, 7);
    const chat = opened({ version: 1, contextId: "c", turns });
    assertPacksWhole(chat);
    const maxLength = pick(0, 1500, 3000);
    const packed = chat.pack({ maxLength });
    const { contextId, turns: kept } = opened(packed).state;
    const ids = (turn) => [turn?.message.messageId, turn?.task?.id];
    assert.deepEqual([contextId, ids(kept.at(-1))], ["c", ids(turns.at(-1))], `seed ${seed}`);
    assert.ok(lengthOf(packed) <= maxLength || kept.length <= 1, `seed ${seed}`);
    for (const turn of kept) {
      const isWhole = turn.message.parts.length === turns.find((whole) => ids(whole)[0] === ids(turn)[0]).message.parts.length;
      assert.equal(isWhole, !turn.omitted?.some(({ id }) => id === turn.message.messageId), `seed ${seed}`);
    }
  }
});

test("the sample of version 2 opens to what it was made from", () => {
  const { packed, saved } = JSON.parse(readFileSync(new URL("formats/conversation-2.json", import.meta.url), "utf8"));
  assert.equal(packed.version, 2);
  assert.deepEqual(throughJson(opened(packed).save()), saved);
});

test("a large file stays out of storage, is named as absent, and comes back from the agent", async (t) => {
  const storage = memoryStorage();
  const photo = new File([new Uint8Array(2e6).fill(7)], "photo.jpg", { type: "image/jpeg" });
  const store = mounted(t, storage);
  for (const content of ["hi", ["Look", photo], "one"]) await store.get().send(content);
  assert.equal(store.get().error, undefined);
  assert.ok(storage.getItem("chat").length < 5000);

  const reloaded = mounted(t, storage);
  const { message, omitted } = reloaded.get().turns[1];
  assert.deepEqual([texts(reloaded), message.parts], [["hi", "Look", "one"], [{ text: "Look" }]]);
  assert.deepEqual(omitted[0], { id: message.messageId, filename: "photo.jpg", mediaType: "image/jpeg" });
  await until(() => !reloaded.get().turns[1].omitted);
  const turn = reloaded.get().turns[1];
  for (const { parts } of [turn.message, turn.task.artifacts[0]]) assert.ok(parts[1].raw === store.get().turns[1].message.parts[1].raw);
});

test("a message that lost its file is never sent again without it", async () => {
  const network = agentNetwork(address);
  const chat = new Conversation(await network.connect());
  network.cut();
  await assert.rejects(chat.send(["Sign", new File([new Uint8Array(2000)], "contract.pdf")]));
  network.down = false;
  const later = new Conversation(network.connect, { saved: throughJson(chat.pack({ maxLength: 5000 })) });
  await later.resume();
  await assert.rejects(later.sendAgain(), { field: "message", message: /too large to keep/ });
  assert.deepEqual(network.sent, []);
});

test("storage that is nearly full keeps the latest turns and the ids, and the rest comes back", async (t) => {
  const storage = memoryStorage(10_000);
  const store = mounted(t, storage);
  const said = [..."abcdef"].map((letter) => letter.repeat(2000));
  for (const text of [...said, "ask"]) await store.get().send(text);
  const reloaded = mounted(t, storage);
  assert.deepEqual([texts(reloaded).length, texts(reloaded)[0], texts(reloaded)[5]], [7, "", said[5]]);
  await until(() => reloaded.get().turns.every(({ omitted }) => !omitted));
  assert.deepEqual(texts(reloaded), texts(store));

  storage.quota = 1500;
  await reloaded.get().send("Paris");
  await reloaded.get().send("ask");
  const { task } = await mounted(t, storage).get().send("Rome");
  assert.deepEqual([task.id, reloaded.get().error], [reloaded.get().turns.at(-1).task.id, undefined]);

  storage.quota = 0;
  assert.equal((await store.get().send("Still works")).text, "Still works");
  assert.equal(store.get().error.name, "QuotaExceededError");
});

test("two tabs keep each other's turns, even when both send at once, and a reset ends them in both", async (t) => {
  const storage = memoryStorage();
  const [one, other] = [mounted(t, storage), mounted(t, storage)];
  await one.get().send("First");
  await other.get().send("Second");
  await Promise.all([one.get().send("Third"), other.get().send("Fourth")]);
  const all = mounted(t, storage);
  assert.deepEqual(texts(all).toSorted(), ["First", "Fourth", "Second", "Third"]);
  assert.equal(new Set(all.get().turns.map(({ task }) => task.contextId)).size, 1);
  one.get().reset();
  const { task } = await other.get().send("Fresh");
  assert.deepEqual([texts(other), texts(mounted(t, storage))], [["Fresh"], ["Fresh"]]);
  assert.notEqual(task.contextId, all.get().contextId);
});

test("two agents under one key each keep their own conversation", async (t) => {
  const storage = memoryStorage();
  const keyed = await connect(`${server.url}/keyed`, { auth: "alice-key" });
  await mounted(t, storage).get().send("Public");
  await mounted(t, storage, keyed).get().send("Private");
  assert.deepEqual([texts(mounted(t, storage)), texts(mounted(t, storage, keyed))], [["Public"], ["Private"]]);
});

test("a stored value that cannot be read is reported, and the conversation works", async (t) => {
  for (const text of ["{", '{"version":3,"turns":[]}', "7"]) {
    const storage = memoryStorage();
    storage.setItem("chat", text);
    const store = mounted(t, storage);
    assert.ok(store.get().error, text);
    await store.get().send("Hello");
    assert.deepEqual([store.get().error, texts(mounted(t, storage))], [undefined, ["Hello"]]);
  }
});

test("a store saves at changes of state, and not at each chunk or word of progress", async (t) => {
  const storage = memoryStorage();
  const writes = t.mock.method(storage, "setItem");
  const news = Array.from({ length: 200 }, (_, index) => (index % 2 ? append(artifact("a", "x")) : status("WORKING", `${index}`)));
  const { agent } = await mockAgent([events([task("WORKING"), ...news, status("COMPLETED")])]);
  await mounted(t, storage, agent).get().send("Write");
  assert.ok(writes.mock.callCount() <= 5, `${writes.mock.callCount()} writes`);
  assert.equal(opened(JSON.parse(storage.getItem("chat"))).state.turns[0].text, "x".repeat(100));
});

test("a store that was left writes nothing back, and `saved` does not undo a reset", async (t) => {
  const storage = memoryStorage();
  const store = conversationStore(agent, { storageKey: "chat", storage });
  const leave = store.subscribe(() => {});
  const sending = store.get().send("chunks 1000 100 1");
  await until(() => texts(store)[0]);
  leave();
  storage.items.clear();
  await sending;
  assert.equal(storage.items.size, 0);

  const saved = { version: 1, turns: [{ message: mock.message("Hi"), reply: mock.message("Hello", "r"), text: "Hello" }] };
  const begun = mounted(t, storage, agent, { saved });
  assert.deepEqual(texts(begun), ["Hello"]);
  begun.get().reset();
  assert.deepEqual(texts(mounted(t, storage, agent, { saved })), []);
});
