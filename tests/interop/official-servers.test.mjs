// Our client, installed from its tarball, against agents written with the official SDKs.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { startPackedClient } from "./clients.mjs";
import { startJavaScriptAgent, startPythonAgent } from "./peers.mjs";
import { startReceiver } from "./receiver.mjs";
import { BINDINGS, scenarios, stateOf } from "./scenarios.mjs";

let client;
before(async () => (client = await startPackedClient()));
after(() => client?.stop());

for (const [sdk, startAgent] of [
  ["JavaScript", startJavaScriptAgent],
  ["Python", startPythonAgent],
]) {
  describe(`an agent on the ${sdk} SDK`, () => {
    let server;
    before(async () => (server = await startAgent()));
    after(() => server?.stop());

    for (const binding of BINDINGS) {
      describe(binding, () => {
        scenarios(() => client.connect({ url: server.url, binding }));

        test("our fold of a later turn has the whole task", async () => {
          const agent = await client.library.connect(server.url, { binding });
          assert.equal(agent.interface.protocolBinding, binding);
          const { task: paused } = await agent.send("ask");
          const { task } = (await Array.fromAsync(agent.stream("Paris", { taskId: paused.id }))).at(
            -1,
          );
          assert.equal(task.history[0].parts[0].text, "ask");
          assert.deepEqual(task.artifacts, (await agent.getTask(paused.id)).artifacts);
        });

        test("subscribing to a finished task gives its snapshot", async () => {
          const agent = await client.library.connect(server.url, { binding });
          const { task } = await agent.send("Hello");
          const updates = await Array.fromAsync(agent.subscribe(task.id));
          assert.deepEqual(
            updates.map(({ event }) => event),
            [{ task }],
          );
        });
      });
    }

    test("our receiver accepts its notifications", { timeout: 30_000 }, async (t) => {
      const receiver = await startReceiver(t);
      const config = { url: receiver.url, token: "hook-token" };
      const agent = await client.library.connect(server.url);
      const { task } = await agent.send("Hello", { taskPushNotificationConfig: config });
      const kinds = new Set();
      for (let event = {}; stateOf(event) !== "TASK_STATE_COMPLETED";) {
        ({ event } = await client.library.receiveNotification(await receiver.next(), {
          ...config,
          taskId: task.id,
        }));
        kinds.add(Object.keys(event)[0]);
      }
      assert.deepEqual([...kinds].sort(), ["artifactUpdate", "statusUpdate", "task"]);
    });
  });
}
