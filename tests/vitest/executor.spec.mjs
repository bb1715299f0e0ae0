// What fromExecutor makes of its settings. tests/executor runs the executors.
import { AgentCard } from "@a2a-js/sdk";
import { fromExecutor } from "a2a-edge/worker/executor";
import { expect, test, vi } from "vitest";

class Executor {
  async execute() {}
  cancelTask = vi.fn();
}

const card = (more) => AgentCard.fromJSON({ name: "A", description: "B", ...more });
const securitySchemes = { key: { httpAuthSecurityScheme: { scheme: "Bearer" } } };
const auth = { keys: { bob: "BOB_KEY" } };

test("a card that asks for credentials cannot become an open agent", () => {
  const executor = new Executor();
  expect(() => fromExecutor({ executor, card: card({ securitySchemes }) })).toThrow(/Set auth/);
  expect(fromExecutor({ executor, card: card({ securitySchemes }), auth }).auth).toBe(auth);
  const skills = [{ id: "refund", securityRequirements: [{ schemes: { key: { list: ["admin"] } } }] }];
  expect(() => fromExecutor({ executor, card: card({ securitySchemes, skills }), auth })).toThrow(/skill refund/);
});

test("a setting outranks the card's capabilities", () => {
  const { streaming, pushNotifications } = fromExecutor({ executor: new Executor(), card: card(), streaming: true });
  expect([streaming, pushNotifications]).toEqual([true, false]);
});

test("a class, or nothing, is not taken for an executor", () => {
  for (const executor of [Executor, undefined, {}]) expect(() => fromExecutor({ executor, card: card() })).toThrow(/new MyExecutor\(\)/);
});

test("an onStateChange of the author's is still called", () => {
  const [executor, onStateChange] = [new Executor(), vi.fn()];
  const change = { taskId: "t", state: "TASK_STATE_CANCELED" };
  fromExecutor({ executor, card: card(), onStateChange }).onStateChange(change, "env");
  expect([onStateChange.mock.calls, executor.cancelTask.mock.calls.length]).toEqual([[[change, "env"]], 1]);
});
