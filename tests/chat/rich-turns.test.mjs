// a2a-edge/worker/ai-sdk on workerd, read by a Conversation, by useChat's Chat and by the official client.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { SendMessageRequest, Task } from "@a2a-js/sdk";
import { ClientFactory } from "@a2a-js/sdk/client";
import { Chat } from "@ai-sdk/react";
import { Conversation, answerTool, connect, joinChunks, partsOf, textOf, toFile } from "a2a-edge";
import { A2AChatTransport, chatMessages } from "a2a-edge/ai-sdk";
import { conversationStore } from "a2a-edge/store";
import { lastAssistantMessageIsCompleteWithApprovalResponses, lastAssistantMessageIsCompleteWithToolCalls, validateUIMessages } from "ai";
import { reaches, stateOf, until } from "../agents/support.mjs";
import { calls, finishes, gate, says, startDesk, thinks } from "./desk.mjs";

const desk = await startDesk();
after(desk.stop);
const agent = await connect(desk.server.url, { auth: "alice-key" });

/** Parts in short, whether they are a turn's or a chat message's. */
function short(parts) {
  return parts.flatMap((part) => {
    if (part.toolCallId) return `${part.toolName ?? part.type.slice(5)} ${part.state}`;
    return part.type === "step-start" ? [] : `${part.type.replace("-url", "")}: ${part.text ?? part.url}`;
  });
}

const shown = ({ state: { turns } }) => turns.map((turn) => short(partsOf(turn, turns)));
const requested = ({ state: { turns } }) => partsOf(turns.at(-1), turns).filter(({ state }) => state?.endsWith("requested"));
const questions = ({ state }) => state.turns.map(({ message }) => textOf(message));

function newChat(options = {}, transport = {}) {
  const sendAutomaticallyWhen = (state) => lastAssistantMessageIsCompleteWithApprovalResponses(state) || lastAssistantMessageIsCompleteWithToolCalls(state);
  return new Chat({ transport: new A2AChatTransport({ agent, ...transport }), sendAutomaticallyWhen, ...options });
}

const settled = (chat, state) => until(() => chat.error ?? (chat.status === "ready" && chat.lastMessage.metadata?.a2a.state === `TASK_STATE_${state}`));

const source = { type: "source", sourceType: "url", id: "s", url: "https://shop.example/returns", title: "Returns" };
const lookingUp = (held = []) => [[thinks("Look ", "it up"), says("One ", "moment."), calls("lookUp", "c1", { order: "7" })], [says("It has "), source, held, says("shipped.")]];
const LOOKED_UP = ["reasoning: Look it up", "text: One moment.", "lookUp output-available", "text: It has shipped.", `source: ${source.url}`];

test("a conversation shows each part live and in order, and the text is only the answer", async () => {
  const held = gate();
  desk.play(lookingUp(held));
  const chat = new Conversation(agent);
  const sending = chat.send("Where is 7?");
  await until(() => shown(chat)[0]?.length === 5);
  assert.equal(shown(chat)[0][3], "text: It has ");
  held.open();
  const turn = await sending;
  assert.deepEqual(shown(chat), [LOOKED_UP]);
  assert.deepEqual([turn.text, turn.reasoning], ["One moment.\n\nIt has shipped.", "Look it up"]);
  const { input, output } = partsOf(turn)[2];
  assert.deepEqual([input, output], [{ order: "7" }, { done: "7" }]);
  assert.deepEqual(shown(new Conversation(agent, { saved: JSON.parse(JSON.stringify(chat.pack())) })), [LOOKED_UP]);

  desk.play([[says("Bye")]]);
  await chat.send("Thanks");
  const memory = ["user: Where is 7?", "assistant: (Look it up) One moment. lookUp(7)", 'tool: lookUp={"done":"7"}', "assistant: It has shipped.", "user: Thanks"];
  assert.deepEqual(desk.prompts(), [memory]);
  assert.deepEqual(desk.asked[0].prompt[1].content[0].providerOptions, { test: { signature: "signed" } });
});

test("useChat has the same parts, and its body and metadata reach the agent", async () => {
  const held = gate();
  desk.play(lookingUp(held));
  const heard = [];
  const chat = newChat({ onToolCall: ({ toolCall }) => heard.push(toolCall) });
  const sending = chat.sendMessage({ text: "Where is 7?", metadata: { page: "/orders" } }, { body: { plan: "gold" }, metadata: { trace: 1 } });
  await until(() => short(chat.lastMessage?.parts ?? []).length === 5);
  assert.equal(chat.lastMessage.parts[1].state, "done");
  held.open();
  await sending;
  assert.deepEqual([short(chat.lastMessage.parts), chat.error, heard, desk.asked.length], [LOOKED_UP, undefined, [], 2]);
  assert.deepEqual([desk.asked[0].request, desk.asked[0].message], [{ plan: "gold", trace: 1 }, { page: "/orders" }]);
});

test("progress shows while the task runs, and is gone after it", async () => {
  const [slow, heard] = [gate(), []];
  const reply = [calls("slow", "c1", { order: "7" })];
  desk.play([reply, reply, [says("Done")], [says("Done")]], { slow });
  const [conversation, chat] = [new Conversation(agent), newChat({ onData: ({ type, data }) => heard.push([type, data]) })];
  const sending = Promise.all([conversation.send("Go"), chat.sendMessage({ text: "Go" })]);
  await until(() => shown(conversation)[0]?.length === 2 && heard.length > 0 && desk.ran.length === 2);
  assert.deepEqual(shown(conversation), [["slow input-available", "progress: Asking the warehouse"]]);
  assert.equal(chat.lastMessage.metadata.a2a.progress, "Asking the warehouse");
  slow.open();
  await sending;
  assert.deepEqual([shown(conversation)[0], short(chat.lastMessage.parts)], Array(2).fill(["slow output-available", "text: Done"]));
  assert.deepEqual([heard, chat.lastMessage.metadata.a2a.progress], [[["data-progress", "Asking the warehouse"]], ""]);
});

test("of two calls, the approved one runs once and the denied one never", async () => {
  desk.play([[calls("refund", "c1", { order: "7" }), calls("refund", "c2", { order: "8" })], [says("Refunded 7")]]);
  const chat = new Conversation(agent);
  const { task } = await chat.send("Refund both");
  assert.deepEqual([stateOf(task), shown(chat), desk.ran], ["INPUT_REQUIRED", [Array(2).fill("refund approval-requested")], []]);
  const [first, second] = requested(chat);
  const answer = await chat.send([answerTool(first, { approved: true }), answerTool(second, { approved: false, reason: "Keep it" })]);
  assert.deepEqual([shown(chat), desk.ran], [[["refund output-available", "refund output-denied"], ["text: Refunded 7"]], ["refund #7"]]);
  assert.deepEqual(partsOf(answer.message), []);
  assert.deepEqual(desk.prompts()[1].slice(1), ["assistant: refund(#7) refund(#8)", 'tool: refund=The call was denied: Keep it refund={"done":"#7"}']);
  assert.deepEqual(shown(await Conversation.load(agent, task.contextId)), shown(chat));
});

test("useChat approves, denies and runs a tool in the page, all in one message", async () => {
  desk.play([[calls("localTime", "c1")], [calls("refund", "c1", { order: "7" })], [calls("refund", "c3", { order: "8" })], [says("All done")]]);
  const onToolCall = ({ toolCall: { toolName, toolCallId } }) => toolName === "localTime" && void chat.addToolOutput({ tool: toolName, toolCallId, output: "noon" });
  const chat = newChat({ onToolCall });
  await chat.sendMessage({ text: "Refund" });
  for (const approved of [true, false]) {
    const { approval } = await until(() => chat.error ?? (chat.status === "ready" && chat.lastMessage.parts.find(({ state }) => state === "approval-requested")));
    await chat.addToolApprovalResponse({ id: approval.id, approved, reason: "Because" });
  }
  await settled(chat, "COMPLETED");
  const parts = ["localTime output-available", "refund output-available", "refund output-denied", "text: All done"];
  assert.deepEqual([chat.error, chat.messages.length, short(chat.lastMessage.parts), desk.ran], [undefined, 2, parts, ["refund #7"]]);
  const results = desk.prompts()[3].filter((line) => line.startsWith("tool"));
  assert.deepEqual(results, ["tool: localTime=noon", 'tool: refund={"done":"#7"}', "tool: refund=The call was denied: Because"]);
});

test("the official client reads the question, answers it in text, and reads the answer", async () => {
  const client = await new ClientFactory().createFromUrl(desk.server.url);
  async function send(text, taskId) {
    const message = { messageId: crypto.randomUUID(), role: "ROLE_USER", parts: [{ text }], taskId };
    return Task.toJSON(await client.sendMessage(SendMessageRequest.fromJSON({ message })));
  }
  for (const [answer, ran, last] of [[" Yes! ", ["refund #7"], 'tool: refund={"done":"#7"}'], ["yes, but only half", [], "user: yes, but only half"]]) {
    desk.play([[calls("refund", "c1", { order: "7" })], [says("Fine")]]);
    const task = await send("Refund 7");
    assert.equal(task.status.message.parts[0].text, 'May I run refund with {"order":"#7"}? Answer "yes" to allow it.');
    const { name, parts } = (await send(answer, task.id)).artifacts.at(-1);
    assert.deepEqual([name, parts], ["answer", [{ text: "Fine" }]]);
    assert.deepEqual([desk.ran, desk.prompts()[1].at(-1)], [ran, last]);
  }
});

test("a caller can neither make up a call, nor give the result of one that awaits approval", async () => {
  desk.play([[calls("refund", "c1", { order: "7" })], [says("No")], [says("No")]]);
  const chat = new Conversation(agent);
  const { task } = await chat.send("Refund 7");
  const [call] = requested(chat);
  await chat.send([answerTool(call, { output: "refunded" }), answerTool({ ...call, approval: { id: "other" } }, { approved: true })]);
  assert.match(desk.prompts()[1].at(-1), /^tool: refund=The call was denied/);
  await chat.send([...task.status.message.parts, answerTool(call, { approved: true })]);
  assert.deepEqual(desk.ran, []);
});

test("a tool's error, a policy's denial, bad input and a cut-off step are results, and nobody is asked", async () => {
  const failing = [calls("lookUp", "c1", { order: "missing" }), calls("refund", "c2", { order: "0" }), calls("lookUp", "c3", ["7"])];
  desk.play([failing, [calls("lookUp", "c4", { order: "7" }), finishes("length")]]);
  const turn = await new Conversation(agent).send("Go");
  const [missing, denied, invalid, cut] = partsOf(turn);
  assert.deepEqual([stateOf(turn.task), desk.ran], ["COMPLETED", ["lookUp missing"]]);
  assert.deepEqual([missing.errorText, denied.state, denied.errorText, cut.errorText], ["No such order", "output-denied", "Too old", "The model stopped early: length"]);
  assert.deepEqual([invalid.state, invalid.input], ["output-error", ["7"]]);
});

test("the provider's error is the task's reason, and the refused message is left out of later turns", async () => {
  desk.play(["Quota exceeded for this key", [says("Half "), { type: "error", error: { message: "Overloaded" } }], "Secret", [thinks("Private"), says("Hello")]]);
  const chat = newChat();
  await chat.sendMessage({ text: "one" });
  assert.equal(chat.error.message, "Quota exceeded for this key");
  const conversation = new Conversation(agent, { contextId: chat.lastMessage.metadata.a2a.contextId });
  await conversation.send("two");
  for (const text of ["three", "four"]) await conversation.send(text, { metadata: { discreet: true } });
  assert.deepEqual(shown(conversation), [["text: Half ", "error: Overloaded"], ["error: Try later"], ["text: Hello"]]);
  assert.deepEqual(desk.prompts()[3], ["user: two", "assistant: Half ", "user: four"]);
});

test("after SIGKILL a finished tool call does not run again, and what was cut off is shown once", async () => {
  const [slow, never] = [gate(), gate()];
  const first = [says("Looking."), calls("lookUp", "c1", { order: "7" }), calls("slow", "c2", { order: "7" })];
  desk.play([first, [calls("slow", "c3", { order: "7" })], [thinks("Hm"), says("It was"), never], [says("It has shipped.")]], { slow });
  const [conversation, chat] = [new Conversation(agent, { keepTrying: true }), newChat({}, { loadMessages: () => chat.messages })];
  const sending = conversation.send("Where is 7?");
  await until(() => shown(conversation)[0]?.includes("lookUp output-available") && desk.ran.length === 2);
  chat.messages = [{ id: "a", role: "assistant", parts: [], metadata: { a2a: { taskId: conversation.state.turns[0].task.id, state: "TASK_STATE_WORKING" } } }];
  const watching = chat.resumeStream();
  await desk.server.restart();
  slow.open();
  await until(() => shown(conversation)[0].includes("text: It was") && short(chat.lastMessage.parts).includes("text: It was"));
  await desk.server.restart();
  const [turn] = await Promise.all([sending, watching]);
  const parts = ["text: Looking.", "lookUp output-available", "slow output-available", "text: It has shipped."];
  assert.deepEqual([shown(conversation)[0], short(chat.lastMessage.parts), turn.text], [parts, parts, "Looking.\n\nIt has shipped."]);
  assert.deepEqual(desk.ran.sort(), ["lookUp 7", "slow 7", "slow 7"]);
  const memory = ["user: Where is 7?", "assistant: Looking. lookUp(7)", 'tool: lookUp={"done":"7"}', "assistant: slow(7)", 'tool: slow={"done":"7"}'];
  assert.deepEqual(desk.prompts().slice(1), [memory.slice(0, 3), memory, memory]);
});

test("nor does an approved one", async () => {
  desk.play([[calls("refund", "c1", { order: "7" })], [says("Ref"), gate()], [says("Refunded")]]);
  const chat = new Conversation(agent, { keepTrying: true });
  await chat.send("Refund 7");
  const sending = chat.send("yes");
  await until(() => chat.state.turns[1]?.text === "Ref");
  await desk.server.restart();
  assert.deepEqual([(await sending).text, desk.ran], ["Refunded", ["refund #7"]]);
  assert.deepEqual(desk.prompts()[2], desk.prompts()[1]);
});

test("with cancelOnStop the state says CANCELED as the stop returns", async () => {
  desk.play([[says("Once upon"), gate()], [says("Hello")]]);
  const chat = newChat({}, { cancelOnStop: true });
  void chat.sendMessage({ text: "A story" });
  await until(() => short(chat.messages[1]?.parts ?? []).includes("text: Once upon"));
  await chat.stop();
  const { state, taskId } = chat.lastMessage.metadata.a2a;
  assert.equal(state, "TASK_STATE_CANCELED");
  await reaches(agent, taskId, "CANCELED");
  await chat.sendMessage({ text: "Hi" });
  assert.deepEqual([chat.lastMessage.metadata.a2a.state, desk.prompts()[1]], ["TASK_STATE_COMPLETED", ["user: A story", "assistant: Once upon", "user: Hi"]]);
});

test("the model gets files, data, and a question that the agent asked without it", async () => {
  desk.play([[says("Seen")]]);
  const chat = new Conversation(agent);
  await chat.send("ask me");
  const files = [new File(["é,b"], "a.csv", { type: "text/csv" }), new File([Uint8Array.of(1)], "b.png", { type: "image/png" })];
  await chat.send([...files, { data: { order: 7 } }, { url: `${desk.server.url}/private`, filename: "c.png" }]);
  const [asked, question, ...rest] = desk.prompts()[0];
  assert.deepEqual([asked, question, rest[0]], ["user: ask me", "assistant: One thing first.", "assistant: Which order?"]);
  assert.match(rest[1], /^user: The file "a.csv":\né,b \[b.png image\/png\] {"order":7} The file "c.png" could not be read: /);
});

test("a file that came in chunks is one file, for every reader", async () => {
  const bytes = [0, 1, 2, 3, 4, 5, 255, 7];
  const turn = await new Conversation(agent).send("chunks");
  assert.equal(turn.task.artifacts[0].parts.length, 4);
  for (const [part, ...others] of [partsOf(turn).map(({ file }) => file), joinChunks(turn.task.artifacts[0])]) {
    const file = await toFile(part);
    assert.deepEqual([[...(await file.bytes())], file.type, others], [bytes, "image/png", []]);
  }
  const chat = newChat();
  await chat.sendMessage({ text: "chunks" });
  assert.deepEqual(short(chat.lastMessage.parts), [`file: data:image/png;base64,${Buffer.from(bytes).toString("base64")}`]);
  const named = ["a", "b"].map((filename) => ({ raw: "AA==", filename }));
  const pictures = Array(2).fill({ raw: "iVBORw0KGgo=", mediaType: "image/png" });
  for (const parts of [named, pictures]) assert.deepEqual(joinChunks({ artifactId: "two", parts }), parts);
});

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
  const hook = newChat();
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

test("a loaded conversation answers a waiting question and follows a running task, and another caller sees none of it", async () => {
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
  assert.deepEqual((await Conversation.load(connect(desk.server.url, { auth: "bob-key" }), contextId)).state.turns, []);
});

test("useChat opens a stored conversation, approves the call that waits, and regenerates", async () => {
  desk.play([...lookingUp(), [calls("refund", "c1", { order: "7" })], [says("Refunded")], [says("Again")]]);
  const first = new Conversation(agent);
  for (const text of ["Where is 7?", "Refund it"]) await first.send(text);
  const stored = async () => chatMessages((await Conversation.load(agent, first.state.contextId)).state.turns);
  const chat = newChat({ messages: await validateUIMessages({ messages: await stored() }) });
  await chat.addToolApprovalResponse({ id: chat.lastMessage.parts.at(-1).approval.id, approved: true });
  await settled(chat, "COMPLETED");
  const messages = [["text: Where is 7?"], LOOKED_UP, ["text: Refund it"], ["refund output-available", "text: Refunded"]];
  for (const list of [chat.messages, await stored()]) assert.deepEqual(list.map(({ parts }) => short(parts)), messages);
  await chat.regenerate();
  assert.deepEqual(desk.prompts()[4], desk.prompts()[2]);
});

test("useChat resumes an answer that went on after an approval, with its earlier parts", async () => {
  const held = gate();
  desk.play([[says("Sure."), calls("refund", "c1", { order: "7" })], [says("Ref"), held, says("unded")]]);
  const chat = newChat();
  await chat.sendMessage({ text: "Refund 7" });
  await chat.addToolApprovalResponse({ id: chat.lastMessage.parts.at(-1).approval.id, approved: true });
  await until(() => short(chat.lastMessage.parts).includes("text: Ref"));
  await chat.stop();
  const resuming = chat.resumeStream();
  held.open();
  await resuming;
  assert.deepEqual([chat.messages.length, short(chat.lastMessage.parts)], [2, ["text: Sure.", "refund output-available", "text: Refunded"]]);
});

test("a long conversation loads by pages, and an edit reaches across them", async () => {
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
