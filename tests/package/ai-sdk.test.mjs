/* global chat */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Chat } from "@ai-sdk/react";
import { connect } from "a2a-edge";
import { A2AChatTransport } from "a2a-edge/ai-sdk";
import { until } from "../agents/support.mjs";
import { launchHeadlessShell } from "../support/chromium.mjs";
import { startWorkerd } from "../support/workerd.mjs";
import { agentNetwork } from "./support/agent-network.mjs";
import * as mock from "./support/mock-agent.mjs";
import { openPage } from "./support/pages.mjs";
import { serveFixture } from "./support/fixture-site.mjs";

const { append, artifact, chunksText, events, mockAgent, set, status, task } = mock;

const NAMED_QUESTIONS = "urn:a2a-edge:named-questions:v1";

const [server, browser, site] = await Promise.all([
  startWorkerd(),
  launchHeadlessShell(),
  serveFixture("use-chat-page.js"),
]);
after(() => Promise.all([server.stop(), browser.close(), site.stop()]));

async function open(t, query = "") {
  const page = await openPage(t, browser, `${site.url}?agent=${server.url}/open${query}`);
  await page.waitForFunction(() => globalThis.chat);
  return page;
}

const send = (page, text, files) =>
  page.evaluate((message) => void chat.sendMessage(message), { text, files });
const ended = (page, state) =>
  page.locator(`[data-status=ready] li:last-child[data-state=TASK_STATE_${state}]`).textContent();
const streaming = (page) => page.locator("[data-status=streaming] li:not(:empty)").waitFor();
const answers = (page) => page.evaluate(() => chat.messages.filter(({ role }) => role === "assistant"));

test("useChat streams, keeps the context and answers a question on its task", async (t) => {
  const page = await open(t);
  await send(page, "chunks 5 10 2");
  assert.equal(await ended(page, "COMPLETED"), chunksText(5, 2));
  await send(page, "ask");
  await ended(page, "INPUT_REQUIRED");
  await send(page, "Paris");
  assert.equal(await ended(page, "COMPLETED"), "Paris");
  const [first, asked, answered] = (await answers(page)).map(({ metadata }) => metadata.a2a);
  assert.deepEqual([answered.taskId, answered.contextId], [asked.taskId, first.contextId]);
});

test("an attachment goes to the agent and comes back", async (t) => {
  const page = await open(t);
  const file = { type: "file", mediaType: "image/png", url: "data:image/png;base64,AP8Q" };
  await send(page, "Look", [{ ...file, filename: "dot.png" }]);
  await ended(page, "COMPLETED");
  const [{ parts }] = await answers(page);
  assert.deepEqual(parts.map(({ type }) => type), ["step-start", "file", "text"]);
  assert.deepEqual(parts[1], { ...file, providerMetadata: { a2a: { filename: "dot.png" } } });
});

test("an answer resumes after stop, and after a reload, to the exact text", async (t) => {
  const page = await open(t);
  await send(page, "chunks 60 50 4");
  await streaming(page);
  await page.evaluate(() => chat.stop());
  await ended(page, "WORKING");
  await page.evaluate(() => void chat.resumeStream());
  await streaming(page);
  await page.reload();
  assert.equal(await ended(page, "COMPLETED"), chunksText(60, 4));
  assert.equal(await page.locator("li").count(), 1);
});

test("with cancelOnStop, stop cancels the task", async (t) => {
  const page = await open(t, "&cancel");
  await send(page, "chunks 1000 100 1");
  await streaming(page);
  const [{ metadata }] = await answers(page);
  await page.evaluate(() => chat.stop());
  const agent = await connect(`${server.url}/open`);
  const updates = await Array.fromAsync(agent.subscribe(metadata.a2a.taskId));
  assert.equal(updates.at(-1).task.status.state, "TASK_STATE_CANCELED");
});

test("a replacement takes the old text back, data is a part, and a failed task is an error", async () => {
  const { agent } = await mockAgent([
    events([
      task("WORKING"),
      append(artifact("a", "kept")),
      append(artifact("b", "draft")),
      set(artifact("b", "final")),
      append(artifact("a", " too")),
      set({ artifactId: "c", parts: [{ data: { total: 2 } }] }),
      status("COMPLETED"),
    ]),
    events([task("WORKING"), status("FAILED", "Out of ink")]),
  ]);
  const chat = new Chat({ transport: new A2AChatTransport({ agent }) });
  await chat.sendMessage({ text: "Write" });
  const shown = chat.lastMessage.parts.flatMap(({ text, data }) => text ?? data ?? []);
  assert.deepEqual(shown, ["kept too", "final", { total: 2 }]);
  await chat.sendMessage({ text: "More" });
  assert.deepEqual([chat.status, chat.error.message], ["error", "Out of ink"]);
});

const textIn = ({ parts }) => parts.map(({ text }) => text).join("");

test("the transport says when it is reconnecting, and ends with the exact text", async () => {
  const network = agentNetwork(`${server.url}/open`);
  const heard = [];
  const onReconnecting = (cause, chatId) => heard.push([cause?.code, chatId]);
  const chat = new Chat({ id: "c", transport: new A2AChatTransport({ agent: network.connect, onReconnecting }) });
  const sending = chat.sendMessage({ text: "chunks 20 40 4" });
  await until(() => chat.status === "streaming");
  network.cut();
  await until(() => heard.length > 1);
  network.down = false;
  await sending;
  assert.deepEqual([heard[0], heard.at(-1)], [["NETWORK", "c"], [undefined, "c"]]);
  assert.deepEqual([chat.status, textIn(chat.lastMessage)], ["ready", chunksText(20, 4)]);
});

test("a reload before the first event repeats the message's id", async (t) => {
  const page = await open(t);
  const ids = [];
  await page.route(`${server.url}/open/a2a`, async (route) => {
    const { message } = route.request().postDataJSON()?.params ?? {};
    if (!message || ids.push(message.messageId) > 1) await route.continue();
  });
  await send(page, "Pay");
  await until(() => ids.length === 1);
  await page.reload();
  assert.equal(await ended(page, "COMPLETED"), "Pay");
  assert.deepEqual(new Set(ids), new Set([ids[0]]));
});

test("regenerate repeats the id of a message that had no answer, and only of that", async () => {
  const done = () => events([task("COMPLETED", { artifacts: [artifact("a", "Paid")] })]);
  const { agent, requests } = await mockAgent([() => Promise.reject(new TypeError("cut")), done, done]);
  const chat = new Chat({ transport: new A2AChatTransport({ agent }) });
  await chat.sendMessage({ text: "Pay" });
  assert.equal(chat.error.code, "OUTCOME_UNKNOWN");
  await chat.regenerate();
  await chat.regenerate();
  const [first, again, anew] = requests.map(({ json }) => json.message.messageId);
  assert.deepEqual([again === first, anew === first, requests.length], [true, false, 3]);
});

test("with cancelOnStop, a stop before the first event cancels the task once it is named", async () => {
  const network = agentNetwork(`${server.url}/keyed`, { auth: "bob-key" });
  const chat = new Chat({ transport: new A2AChatTransport({ agent: network.connect, cancelOnStop: true }) });
  network.deaf = true;
  const sending = chat.sendMessage({ text: "chunks 1000 100 1" });
  await until(() => network.sent.length === 1);
  await Promise.all([chat.stop(), sending]);
  assert.equal(chat.status, "ready");
  network.hear();
  const agent = await network.connect();
  await until(async () => (await agent.listTasks()).tasks[0].status.state === "TASK_STATE_CANCELED");
});

test("an answer names the question that the user saw", async () => {
  const asks = (id) => task("INPUT_REQUIRED", { status: { state: "TASK_STATE_INPUT_REQUIRED", message: mock.message("Pay?", id) } });
  const card = mock.card({ capabilities: { streaming: true, extensions: [{ uri: NAMED_QUESTIONS }] } });
  const { agent, requests } = await mockAgent([events([asks("seen")]), Response.json(asks("later").task), events([task("COMPLETED", { artifacts: [artifact("a", "Paid")] })])], { card });
  const chat = new Chat({ transport: new A2AChatTransport({ agent }) });
  await chat.sendMessage({ text: "Order" });
  await chat.sendMessage({ text: "Yes" });
  assert.deepEqual(requests.at(-1).json.message.metadata, { [NAMED_QUESTIONS]: "seen" });
});
