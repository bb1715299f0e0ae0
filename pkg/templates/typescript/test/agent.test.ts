import { textOf } from "a2a-edge";
import { simulate } from "a2a-edge/worker/testing";
import { expect, test } from "vitest";
import worker from "../src/index.js";

test("the agent greets", async () => {
  const agent = await simulate(worker).connect();

  const result = await agent.send("Ada");
  expect(result.task?.status.state).toBe("TASK_STATE_COMPLETED");
  expect(textOf(result)).toBe("Hello, Ada!");
});

test("a question outlasts a restart and a night", async () => {
  const simulation = simulate(worker);
  const agent = await simulation.connect();
  const { task } = await agent.send(" ");
  expect(task?.status.state).toBe("TASK_STATE_INPUT_REQUIRED");

  await simulation.crash();
  await simulation.skip(8 * 3_600_000);

  expect(textOf(await agent.send("Ada", { taskId: task?.id }))).toBe("Hello, Ada!");
});
