// Google's ADK calls an agent on a2a-edge/worker/ai-sdk.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { calls, says, startDesk, thinks } from "../chat/desk.mjs";
import { python, start } from "./processes.mjs";

const desk = await startDesk();
const adk = start(python("adk", "clients/adk_rich_client.py"));
after(() => Promise.all([desk.stop(), adk.stop()]));

async function converse(...messages) {
  adk.writeLine(JSON.stringify({ url: desk.server.url, messages }));
  return JSON.parse(await adk.readLine());
}

test("ADK keeps the thought, the call, its result and the answer, each once and as its own kind", async () => {
  desk.play([[thinks("Look ", "it up"), calls("lookUp", "c1", { order: "7" })], [says("It has ", "shipped.")]]);
  assert.deepEqual(await converse("Where is 7?"), [["thought Look it up", "call lookUp", "result lookUp", "text It has shipped."]]);
});

test("ADK reads the question, and its confirmation decides whether the tool runs", async () => {
  for (const [confirmed, ran] of [[true, ["refund #7"]], [false, []]]) {
    desk.play([[calls("refund", "c1", { order: "7" })], [says("Fine")]]);
    const [asked, answered] = await converse("Refund 7", { confirmed });
    assert.deepEqual(asked, ["call refund", 'text May I run refund with {"order":"#7"}? Answer "yes" to allow it.', "call adk_request_confirmation"]);
    assert.deepEqual([answered.slice(-2), desk.ran], [["result refund", "text Fine"], ran]);
  }
});
