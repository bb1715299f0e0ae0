// Conversations that the agent keeps: listing, loading, watching, editing and deleting.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Conversation, answerTool, connect } from "a2a-edge";
import { chatMessages } from "a2a-edge/ai-sdk";
import { conversationStore } from "a2a-edge/store";
import { validateUIMessages } from "ai";
import { stateOf, until } from "../agents/support.mjs";
import { LOOKED_UP, calls, gate, lookingUp, says, startDesk } from "./desk.mjs";
import { newChat, questions, requested, settled, short, shown } from "./reading.mjs";

const desk = await startDesk();
after(desk.stop);
const agent = await connect(desk.server.url, { auth: "alice-key" });

/** The same agent, as if it had only A2A's own methods. */
const plain = await connect({ ...agent.card, capabilities: { streaming: true } }, { auth: "alice-key" });

function onBoth(name, check) {
  test(name, () => check(agent));
  test(`${name}, with ListTasks alone`, () => check(plain));
}

const replies = (count) => Array.from({ length: count }, (_, index) => [says(`answer ${index + 1}`)]);

test("regenerate and edit leave the model's memory as the user sees it", async () => {
  desk.play(replies(5));
  const chat = new Conversation(agent);
  for (const text of ["one", "two"]) await chat.send(text);
  await chat.regenerate();
  await chat.edit(chat.state.turns[1], "edited");
  await chat.send("three");
  const kept = ["user: one", "assistant: answer 1"];
  assert.deepEqual(desk.prompts().slice(2), [[...kept, "user: two"], [...kept, "user: edited"], [...kept, "user: edited", "assistant: answer 4", "user: three"]]);
  assert.deepEqual([questions(chat), questions(await Conversation.load(agent, chat.state.contextId))], Array(2).fill(["one", "edited", "three"]));

  const expected = desk.prompts();
  desk.play(replies(5));
  const hook = newChat(agent);
  for (const text of ["one", "two"]) await hook.sendMessage({ text });
  await hook.regenerate();
  await hook.sendMessage({ text: "edited", messageId: hook.messages[2].id });
  await hook.sendMessage({ text: "three" });
  assert.deepEqual(desk.prompts(), expected);
});

test("an edit cancels the question that it drops, in every tab that shares the storage", async () => {
  desk.play([[says("Hi")], [calls("refund", "c1", { order: "7" })], [says("Kept")]]);
  const items = new Map();
  const storage = { getItem: (key) => items.get(key) ?? null, setItem: (key, text) => items.set(key, text) };
  const [here, there] = [0, 1].map(() => conversationStore(agent, { storageKey: "chat", storage }));
  await here.get().send("one");
  const asked = await here.get().send("Refund 7");
  await there.get().resume();
  await here.get().edit(asked, "Keep 7");
  await there.get().resume();
  assert.equal(stateOf(await agent.getTask(asked.task.id)), "CANCELED");
  assert.deepEqual([questions({ state: there.get() }), desk.prompts()[2]], [["one", "Keep 7"], ["user: one", "assistant: Hi", "user: Keep 7"]]);
});

onBoth("a loaded conversation answers a waiting question and follows a running task, and another caller sees none of it", async (agent) => {
  const held = gate();
  desk.play([[says("Hi")], [calls("refund", "c1", { order: "7" })], [says("Ref"), held, says("unded")]]);
  const first = new Conversation(agent);
  for (const text of ["one", "Refund 7"]) await first.send(text);
  const { contextId } = first.state;
  const second = await Conversation.load(agent, contextId);
  const sending = second.send(answerTool(requested(second)[0], { approved: true }));
  await until(() => second.state.turns[2]?.text === "Ref");
  await first.refresh();
  assert.deepEqual([first.state.busy, first.state.turns[2].text], [true, "Ref"]);
  held.open();
  await Promise.all([sending, until(() => !first.state.busy)]);
  assert.deepEqual([shown(first), shown(second)], Array(2).fill([["text: Hi"], ["refund output-available"], ["text: Refunded"]]));
  assert.deepEqual((await Conversation.load(connect(agent.card, { auth: "bob-key" }), contextId)).state.turns, []);
});

test("useChat opens a stored conversation, approves the call that waits, and regenerates", async () => {
  desk.play([...lookingUp(), [calls("refund", "c1", { order: "7" })], [says("Refunded")], [says("Again")]]);
  const first = new Conversation(agent);
  for (const text of ["Where is 7?", "Refund it"]) await first.send(text);
  const stored = async () => chatMessages((await Conversation.load(agent, first.state.contextId)).state.turns);
  const chat = newChat(agent, { messages: await validateUIMessages({ messages: await stored() }) });
  await chat.addToolApprovalResponse({ id: chat.lastMessage.parts.at(-1).approval.id, approved: true });
  await settled(chat, "COMPLETED");
  const messages = [["text: Where is 7?"], LOOKED_UP, ["text: Refund it"], ["refund output-available", "text: Refunded"]];
  for (const list of [chat.messages, await stored()]) assert.deepEqual(list.map(({ parts }) => short(parts)), messages);
  await chat.regenerate();
  assert.deepEqual(desk.prompts()[4], desk.prompts()[2]);
});

onBoth("a long conversation loads by pages, and an edit reaches across them", async (agent) => {
  desk.play(replies(46));
  const chat = new Conversation(agent);
  for (let number = 1; number <= 45; number++) await chat.send(String(number));
  const store = conversationStore(agent);
  await store.get().load(chat.state.contextId);
  assert.deepEqual([questions({ state: store.get() }), store.get().hasEarlier], [questions(chat).slice(25), true]);
  await Promise.all([store.get().loadEarlier(), store.get().loadEarlier()]);
  await store.get().loadEarlier();
  assert.deepEqual([questions({ state: store.get() }), store.get().hasEarlier], [questions(chat), false]);

  await chat.edit(chat.state.turns[2], "edited");
  const loaded = await Conversation.load(agent, chat.state.contextId);
  while (loaded.state.hasEarlier) await loaded.loadEarlier();
  assert.deepEqual(questions(loaded), ["1", "2", "edited"]);
  assert.deepEqual(desk.prompts().at(-1).filter((line) => line.startsWith("user")), ["user: 1", "user: 2", "user: edited"]);
  await store.get().load(chat.state.contextId);
  assert.deepEqual(questions({ state: store.get() }), ["1", "2", "edited"]);
});

test("an edit of an answer to a question holds when it is regenerated", async () => {
  desk.play(replies(3));
  const chat = new Conversation(agent);
  for (const text of ["ask me", "7"]) await chat.send(text);
  await chat.edit(chat.state.turns[1], "8");
  await chat.regenerate();
  assert.deepEqual(desk.prompts()[2].filter((line) => line.startsWith("user")), ["user: ask me", "user: 8"]);
  assert.deepEqual(questions(await Conversation.load(agent, chat.state.contextId)), ["ask me", "8"]);
});

test("direct replies load in their place", async () => {
  desk.play(replies(2));
  const chat = new Conversation(agent);
  for (const text of ["one", "ping", "two"]) await chat.send(text);
  const { turns } = (await Conversation.load(agent, chat.state.contextId)).state;
  assert.deepEqual(turns.map(({ text, task }) => [text, Boolean(task)]), [["answer 1", true], ["pong", false], ["answer 2", true]]);
});

test("a caller lists, renames and deletes their own conversations, and nobody else's", async () => {
  const bob = await connect(desk.server.url, { auth: "bob-key" });
  const made = [];
  for (let number = 0; number < 53; number++) made.unshift((await bob.send("ask me")).task.contextId);
  const listed = await Array.fromAsync(bob.conversations());
  assert.deepEqual(listed.map(({ contextId }) => contextId), made);
  assert.deepEqual([listed[0].title, listed[0].state, Date.parse(listed[0].updatedAt) >= Date.parse(listed[0].createdAt)], ["ask me", "TASK_STATE_INPUT_REQUIRED", true]);
  const withoutRoutes = await connect(plain.card, { auth: "bob-key" });
  assert.deepEqual((await Array.fromAsync(withoutRoutes.conversations())).map(({ contextId }) => contextId), made);
  await assert.rejects(withoutRoutes.deleteConversation(made[0]), { code: "UNSUPPORTED_OPERATION" });

  for (const refused of [() => agent.renameConversation(made[0], "Mine"), () => agent.deleteConversation(made[0])]) await assert.rejects(refused, { status: 404 });
  await assert.rejects(bob.deleteConversation(".."), { code: "INVALID_PARAMS", field: "contextId" });
  assert.equal((await bob.renameConversation(made[0], "Café ☕ <b>")).title, "Café ☕ <b>");
  assert.equal((await Conversation.load(bob, made[0])).state.title, "Café ☕ <b>");
  await bob.deleteConversation(made[0]);
  assert.deepEqual([(await bob.conversations().next()).value.contextId, (await Conversation.load(bob, made[0])).state.turns], [made[1], []]);
});

test("a context of any name has its routes, and a refused token is renewed once", async () => {
  const tokens = [];
  const bearer = ({ refused }) => (tokens.push(refused), refused ? "alice-key" : "stale");
  const contextId = "orders/7?ü #%";
  await agent.send("ask me", { contextId });
  const renewing = await connect(desk.server.url, { auth: { bearer } });
  assert.equal((await renewing.renameConversation(contextId, "Seven")).contextId, contextId);
  assert.deepEqual(tokens, [undefined, "stale"]);
  const refused = await connect(desk.server.url, { auth: { bearer: () => "stale" } });
  await assert.rejects(refused.conversations().next(), { code: "UNAUTHENTICATED", status: 401 });
});

test("a store that watches sees another device's turns as they are written, across a restart, and its edits, title and deletion", async (t) => {
  const held = gate();
  desk.play([[says("Hi")], [says("Once "), held, says("upon")], ...replies(3)]);
  const device = new Conversation(agent, { keepTrying: true });
  await device.send("one");
  const { contextId } = device.state;
  const store = conversationStore(agent, { watch: true });
  t.after(store.subscribe(() => {}));
  await store.get().load(contextId);
  const sees = (...texts) => until(() => store.get().turns.map(({ text }) => text).join() === texts.join(), texts.join());

  const sending = device.send("two");
  await sees("Hi", "Once ");
  held.open();
  await Promise.all([sending, sees("Hi", "Once upon")]);
  await desk.server.restart();
  await device.regenerate();
  await device.regenerate();
  await sees("Hi", "answer 2");
  await until(() => !store.get().busy);
  await store.get().send("three");
  await sees("Hi", "answer 2", "answer 3");
  await agent.renameConversation(contextId, "Stories");
  await until(() => store.get().title === "Stories");
  await agent.deleteConversation(contextId);
  await sees();
  assert.equal(store.get().error, undefined);
});
