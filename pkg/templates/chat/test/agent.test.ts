import assert from "node:assert/strict";
import { test } from "node:test";
import { answerTool, connect, Conversation, partsOf } from "a2a-edge";
import { createTestHarness } from "wrangler";

test("a refund waits for approval", async (context) => {
  // The agent without the page, and always on the scripted model.
  const server = createTestHarness({
    workers: [{
      config: {
        name: "agent",
        main: "agent/index.ts",
        compatibility_date: "2026-12-01",
        r2_buckets: [{ binding: "FILES", bucket_name: "files" }],
        durable_objects: { bindings: [{ name: "A2A_TASKS", class_name: "A2aTasks" }] },
        exports: { A2aTasks: { type: "durable-object", storage: "sqlite" } },
      },
    }],
  });
  context.after(() => server.close());
  const { url } = await server.listen();
  const chat = new Conversation(await connect(new URL("/agent", url).href, { auth: crypto.randomUUID() }));

  const call = partsOf(await chat.send("Refund order 1042")).find((part) => part.type === "tool");
  assert.equal(call?.state, "approval-requested");
  const { text } = await chat.send(answerTool(call, { approved: true }));
  assert.match(text, /\$89\.00/);
});
