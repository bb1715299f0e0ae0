// The official SDKs' clients against our Worker, on workerd.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { startWorkerd } from "../support/workerd.mjs";
import { startJavaScriptClient, startPythonClient } from "./clients.mjs";
import { BINDINGS, request, scenarios } from "./scenarios.mjs";

let worker;
before(async () => (worker = await startWorkerd()));
after(() => worker?.stop());

for (const [sdk, startClient] of [
  ["JavaScript", startJavaScriptClient],
  ["Python", startPythonClient],
]) {
  describe(`the ${sdk} SDK's client`, () => {
    let client;
    before(() => (client = startClient()));
    after(() => client?.stop());

    for (const binding of BINDINGS) {
      const open = () => client.connect({ url: `${worker.url}/open`, binding });
      const keyed = (bearer) => client.connect({ url: `${worker.url}/keyed`, binding, bearer });

      describe(`${binding} at /open`, () => {
        scenarios(open);

        test("a finished task refuses a subscriber", async () => {
          const agent = await open();
          const { task } = await agent.call("SendMessage", request("Hello"));
          const subscription = agent.stream("SubscribeToTask", { id: task.id });
          await assert.rejects(subscription.next(), { code: "UNSUPPORTED_OPERATION" });
        });
      });

      describe(`${binding} at /keyed`, () => {
        scenarios(() => keyed("alice-key"));

        test("the card asks for a bearer key, and a call without one is refused", async () => {
          const agent = await keyed();
          const [name] = Object.keys(agent.card.securityRequirements[0].schemes);
          assert.match(agent.card.securitySchemes[name].httpAuthSecurityScheme.scheme, /^bearer$/i);
          await assert.rejects(agent.call("SendMessage", request("Hello")), /401|bearer/i);
        });

        test("a task is visible to its caller alone", async () => {
          const [alice, bob] = [await keyed("alice-key"), await keyed("bob-key")];
          const { task } = await alice.call("SendMessage", request("Hello"));
          const lists = async (agent) => {
            const { tasks = [] } = await agent.call("ListTasks", {});
            return tasks.some(({ id }) => id === task.id);
          };
          assert.deepEqual([await lists(alice), await lists(bob)], [true, false]);
          await assert.rejects(bob.call("GetTask", { id: task.id }), { code: "TASK_NOT_FOUND" });
        });
      });
    }
  });
}
