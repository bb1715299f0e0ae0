// a2a-edge/worker/ai-sdk on workerd, read by a Conversation, by useChat's Chat and by the official client.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { SendMessageRequest, Task } from "@a2a-js/sdk";
import { ClientFactory } from "@a2a-js/sdk/client";
import { Conversation, answerTool, connect, joinChunks, partsOf, toFile } from "a2a-edge";
import { reaches, stateOf, until } from "../agents/support.mjs";
import { artifact, events, mockAgent, set, status, task } from "../package/support/mock-agent.mjs";
import { LOOKED_UP, calls, finishes, gate, lookingUp, says, startDesk, thinks } from "./desk.mjs";
import { newChat, requested, settled, short, shown } from "./reading.mjs";

const desk = await startDesk();
after(desk.stop);
const agent = await connect(desk.server.url, { auth: "alice-key" });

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
  const chat = newChat(agent, { onToolCall: ({ toolCall }) => heard.push(toolCall) });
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
  const [conversation, chat] = [new Conversation(agent), newChat(agent, { onData: ({ type, data }) => heard.push([type, data]) })];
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
  const chat = newChat(agent, { onToolCall });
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
  const chat = newChat(agent);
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
  const [conversation, chat] = [new Conversation(agent, { keepTrying: true }), newChat(agent, {}, { loadMessages: () => chat.messages })];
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

test("an approved call that SIGKILL cuts off runs again under the same id", async () => {
  const refund = gate();
  desk.play([[calls("refund", "c1", { order: "7" })], [says("Refunded")]], { refund });
  const chat = new Conversation(agent, { keepTrying: true });
  await chat.send("Refund 7");
  const sending = chat.send(answerTool(requested(chat)[0], { approved: true }));
  await until(() => desk.ids.length === 1);
  await desk.server.restart();
  refund.open();
  assert.deepEqual([(await sending).text, desk.ids, shown(chat)[0]], ["Refunded", ["c1", "c1"], ["refund output-available"]]);
});

test("with cancelOnStop the state says CANCELED as the stop returns", async () => {
  desk.play([[says("Once upon"), gate()], [says("Hello")]]);
  const chat = newChat(agent, {}, { cancelOnStop: true });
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
  const chat = newChat(agent);
  await chat.sendMessage({ text: "chunks" });
  assert.deepEqual(short(chat.lastMessage.parts), [`file: data:image/png;base64,${Buffer.from(bytes).toString("base64")}`]);
  const named = ["a", "b"].map((filename) => ({ raw: "AA==", filename }));
  const pictures = Array(2).fill({ raw: "iVBORw0KGgo=", mediaType: "image/png" });
  for (const parts of [named, pictures]) assert.deepEqual(joinChunks({ artifactId: "two", parts }), parts);
});

test("useChat resumes an answer that went on after an approval, with its earlier parts", async () => {
  const held = gate();
  desk.play([[says("Sure."), calls("refund", "c1", { order: "7" })], [says("Ref"), held, says("unded")]]);
  const chat = newChat(agent);
  await chat.sendMessage({ text: "Refund 7" });
  await chat.addToolApprovalResponse({ id: chat.lastMessage.parts.at(-1).approval.id, approved: true });
  await until(() => short(chat.lastMessage.parts).includes("text: Ref"));
  await chat.stop();
  const resuming = chat.resumeStream();
  held.open();
  await resuming;
  assert.deepEqual([chat.messages.length, short(chat.lastMessage.parts)], [2, ["text: Sure.", "refund output-available", "text: Refunded"]]);
});

test("calls that come in WORKING statuses, as ADK sends them, are tool parts too", async () => {
  const saying = (messageId, adk_type, data) => {
    const message = { messageId, role: "ROLE_AGENT", parts: [{ data, metadata: { adk_type } }] };
    return { statusUpdate: { taskId: "t", status: { state: "TASK_STATE_WORKING", message } } };
  };
  const call = { id: "c1", name: "weather" };
  const working = [saying("m1", "function_call", { ...call, args: { city: "Oslo" } }), saying("m2", "function_response", { ...call, response: { sky: "clear" } })];
  const stream = () => events([task("WORKING"), ...working, set(artifact("a", "Clear")), status("COMPLETED")]);
  const { agent } = await mockAgent([stream, stream]);
  const chat = newChat(agent);
  await chat.sendMessage({ text: "Weather?" });
  for (const parts of [partsOf(await new Conversation(agent).send("Weather?")), chat.lastMessage.parts.slice(1)]) {
    assert.deepEqual([short(parts), parts[0].input, parts[0].output], [["weather output-available", "text: Clear"], { city: "Oslo" }, { sky: "clear" }]);
  }
});

test("a question's schema is a part, and an answer that does not fit it leaves the question open", async () => {
  const [conversation, chat] = [new Conversation(agent), newChat(agent)];
  const [, form] = partsOf(await conversation.send("form"));
  await chat.sendMessage({ text: "form" });
  assert.deepEqual([form.type, form.schema.required, chat.lastMessage.parts.at(-1)], ["form", ["nights"], { type: "data-form", data: form.schema }]);
  await assert.rejects(conversation.send({ data: { nights: "two" } }), { code: "INVALID_PARAMS", field: "message.parts[0].data.nights" });
  desk.play([[says("Booked")]]);
  assert.equal((await conversation.send({ data: { nights: 2 } })).text, "Booked");
  assert.deepEqual(desk.prompts(), [["user: form", "assistant: How long?", 'user: {"nights":2}']]);
});
