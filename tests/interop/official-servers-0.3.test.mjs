// Our client, installed from its tarball, against agents written with the official SDKs of 0.3.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, before, describe, test } from "node:test";
import { startPackedClient } from "./clients.mjs";
import { startOldJavaScriptAgent, startOldPythonAgent } from "./peers.mjs";
import { startReceiver } from "./receiver.mjs";
import { BINDINGS, EVERY_BYTE, stateOf, turnScenarios } from "./scenarios.mjs";

let client;
before(async () => (client = await startPackedClient()));
after(() => client?.stop());

for (const [sdk, startAgent] of [
  ["JavaScript", startOldJavaScriptAgent],
  ["Python", startOldPythonAgent],
]) {
  describe(`an agent on the ${sdk} SDK of 0.3`, { timeout: 120_000 }, () => {
    let server;
    before(async () => (server = await startAgent()));
    after(() => server?.stop());

    test("the fallback can be refused", async () => {
      const refusal = { code: "DISCOVERY", message: /JSONRPC 0\.3\.0 at .*another version was asked for/ };
      await assert.rejects(client.library.connect(server.url, { protocolVersion: "1.0" }), refusal);
    });

    for (const binding of BINDINGS) {
      const connect = () => client.library.connect(server.url, { binding });
      const isOn = (...peer) => sdk === peer[0] && binding === peer[1];

      describe(binding, () => {
        turnScenarios(() => client.connect({ url: server.url, binding }), { opensWithSnapshot: sdk !== "Python" });

        test("subscribing to a finished task gives its snapshot", async () => {
          const agent = await connect();
          const { task } = await agent.send("Hello");
          const updates = await Array.fromAsync(agent.subscribe(task.id));
          assert.deepEqual(updates.map(({ event }) => [event.task.id, stateOf(event)]), [[task.id, "TASK_STATE_COMPLETED"]]);
        });

        test("files and data come back unchanged", async () => {
          // There, this SDK takes a file's bytes for text, and the other has no names and no metadata.
          const raw = isOn("Python", "HTTP+JSON") ? btoa("ASCII") : EVERY_BYTE;
          const isBare = isOn("JavaScript", "HTTP+JSON");
          const name = isBare ? {} : { filename: "a b" };
          const parts = [
            { text: "Line\r\nbreaks\u2028 and 日本語" },
            { raw, mediaType: "application/octet-stream", ...name },
            { url: "https://files.example/a%20b.png", mediaType: "image/png", ...name },
            { data: { data: [1, -2.5, null, true] } },
            ...(isBare ? [] : [{ data: ["not", "an object"], metadata: { page: 1 } }]),
          ];
          assert.deepEqual((await (await connect()).send(parts)).task.artifacts[0].parts, parts);
        });

        test("errors are typed", async () => {
          const agent = await connect();
          await assert.rejects(agent.getTask(randomUUID()), { code: "TASK_NOT_FOUND" });
          await assert.rejects(agent.send("Hello", { taskId: randomUUID() }), { code: "TASK_NOT_FOUND" });
          await assert.rejects(Array.fromAsync(agent.subscribe(randomUUID())), { code: "TASK_NOT_FOUND" });
          const { task } = await agent.send("Hello");
          await assert.rejects(agent.cancelTask(task.id), { code: "TASK_NOT_CANCELABLE" });
          await assert.rejects(agent.listTasks({}), { code: "UNSUPPORTED_OPERATION", message: /0\.3 has no/ });
        });

        test("a push config is made and read, and our receiver accepts its notifications", async (t) => {
          const [agent, receiver] = [await connect(), await startReceiver(t)];
          const { id: taskId, contextId } = (await agent.send("ask")).task;
          const config = { id: "hook", taskId, url: receiver.url, token: "hook-token" };
          assert.deepEqual(await agent.createPushConfig(config), config);
          assert.deepEqual(await agent.getPushConfig(taskId, "hook"), config);
          await agent.send("Paris", { taskId, contextId });
          let event = {};
          while (stateOf(event) !== "TASK_STATE_COMPLETED") {
            ({ event } = await client.library.receiveNotification(await receiver.next(), config));
          }
          assert.deepEqual(event.task.artifacts[0].parts, [{ text: "Paris" }]);
          // There, this SDK has neither of the other two.
          if (isOn("Python", "HTTP+JSON")) return;
          assert.deepEqual((await agent.listPushConfigs(taskId)).configs, [config]);
          await agent.deletePushConfig(taskId, "hook");
          assert.deepEqual((await agent.listPushConfigs(taskId)).configs, []);
        });

        test("a push config travels with the message", async (t) => {
          const [agent, receiver] = [await connect(), await startReceiver(t)];
          const config = { url: receiver.url, token: "hook-token" };
          const { task } = await agent.send("chunks 2 50 1", { taskPushNotificationConfig: config });
          const { event } = await client.library.receiveNotification(await receiver.next(), config);
          assert.equal(event.task.id, task.id);
        });
      });
    }
  });
}
