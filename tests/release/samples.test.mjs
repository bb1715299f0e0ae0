// What release 405b738 stored, written by its own code. tests/worker/formats has its objects' databases.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { Conversation, connect } from "a2a-edge";
import { Session } from "a2a-edge/oauth";
import { conversationStore } from "a2a-edge/store";
import { reaches, send } from "../browser/chat.mjs";
import { panelWithStorage } from "../browser/panel.mjs";
import { memoryStorage, throughJson } from "../package/support/agent-network.mjs";
import { events, mockAgent, task } from "../package/support/mock-agent.mjs";
import { startWorkerd } from "../support/workerd.mjs";

const server = await startWorkerd();
after(server.stop);

const sample = (name) => readFileSync(new URL(`samples/${name}.json`, import.meta.url), "utf8");
const saved = JSON.parse(sample("conversation"));

test("a saved conversation opens whole, and stays whole when it is packed", async () => {
  const agent = await connect(`${server.url}/open`);
  const chat = new Conversation(agent, { saved });
  await chat.resume();
  assert.equal(chat.state.turns.length, 10);
  assert.deepEqual(throughJson(chat.save()), saved);
  assert.deepEqual(throughJson(new Conversation(agent, { saved: throughJson(chat.pack()) }).save()), saved);
});

test("what the hook stored opens whole, and its open question is answered", async (t) => {
  const storage = memoryStorage();
  storage.setItem("chat", sample("conversation"));
  const { agent, requests } = await mockAgent([events([task("COMPLETED")])]);
  const open = () => {
    const store = conversationStore(agent, { storageKey: "chat", storage });
    t.after(store.subscribe(() => {}));
    return store.get();
  };
  await open().send("Rome");
  const { taskId, contextId } = requests[0].json.message;
  assert.deepEqual([taskId, contextId], [saved.turns.at(-1).task.id, saved.contextId]);
  assert.deepEqual(throughJson(open().turns).slice(0, -1), saved.turns);
});

test("a saved OAuth session renews its token", async () => {
  const requests = [];
  const fetch = (url, { body }) => (requests.push([url, String(body)]), Response.json({ access_token: "second", token_type: "Bearer" }));
  const session = new Session(JSON.parse(sample("session")), { clientSecret: "s", fetch });
  assert.equal(await session.bearer({}), "second");
  assert.deepEqual(requests, [["https://login.test/token", "scope=read&grant_type=client_credentials"]]);
});

test("the extension opens its agents, their credentials and their conversations", async (t) => {
  const stored = JSON.parse(sample("extension").replaceAll(/http:\/\/127\.0\.0\.1:\d+/g, server.url));
  const panel = await panelWithStorage(t, stored);
  await reaches(panel, "Completed");
  const shown = await panel.getByRole("article").allInnerTexts();
  const { turns } = stored.conversations[0].conversation;
  const words = (text) => text.trim().split(/\s+/).join(" ");
  assert.equal(shown.length, 4);
  for (const [index, { message, text }] of turns.entries()) {
    for (const said of [message.parts[0].text, text]) assert.ok(words(shown[index]).includes(words(said)), said);
  }
  // The agent at /keyed answers only a caller with the stored key.
  await send(panel, "Still signed in");
  await reaches(panel, "Completed");
});
