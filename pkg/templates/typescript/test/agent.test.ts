import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, textOf } from "a2a-edge";
import { createTestHarness } from "wrangler";

test("the agent greets", async (context) => {
  const server = createTestHarness({ workers: [{ configPath: "wrangler.toml" }] });
  context.after(() => server.close());
  const agent = await connect((await server.listen()).url.href);

  const { task } = await agent.send("Ada");
  assert.equal(task?.status.state, "TASK_STATE_COMPLETED");
  assert.equal(textOf(task), "Hello, Ada!");
});
