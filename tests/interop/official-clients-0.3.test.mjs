// The official SDKs' clients of 0.3 against our Worker, on workerd.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, before, describe, test } from "node:test";
import { startWorkerd } from "../support/workerd.mjs";
import { startOldJavaScriptClient, startOldPythonClient } from "./clients-0.3.mjs";
import { startReceiver } from "./receiver.mjs";
import { BINDINGS, EVERY_BYTE, LONG_RUN } from "./scenarios.mjs";

let worker;
before(async () => (worker = await startWorkerd()));
after(() => worker?.stop());

function request(content, { configuration, ...fields } = {}) {
  const parts = typeof content === "string" ? [{ kind: "text", text: content }] : content;
  const message = { kind: "message", messageId: randomUUID(), role: "user", parts, ...fields };
  return { message, configuration: { blocking: true, ...configuration } };
}

const textOf = (holders) => holders.flatMap((holder) => holder?.parts ?? []).map((part) => part.text).join("");
const summary = (event) => [event.kind, event.status?.state, event.final].filter((it) => it !== undefined).join(" ");

for (const [sdk, startClient] of [
  ["JavaScript", startOldJavaScriptClient],
  ["Python", startOldPythonClient],
]) {
  describe(`the ${sdk} SDK's client of 0.3`, () => {
    let client;
    before(() => (client = startClient()));
    after(() => client?.stop());

    for (const binding of BINDINGS) {
      const connect = (mount, bearer) => client.connect({ url: worker.url + mount, binding, bearer });
      const scenario = (name, run) =>
        test(`${binding}: ${name}`, { timeout: 30_000 }, async (t) => {
          const agent = await connect("/keyed", "alice-key");
          const send = (content, fields) => agent.call("message/send", request(content, fields));
          const streamed = (content, fields) => Array.fromAsync(agent.stream("message/stream", request(content, fields)));
          await run({ ...agent, send, streamed }, t);
        });

      scenario("the card is one of 0.3, and asks for a key", async ({ card }) => {
        assert.deepEqual([card.protocolVersion, card.url], ["0.3.0", `${worker.url}/keyed/a2a`]);
        const { type, scheme } = card.securitySchemes[Object.keys(card.security[0])[0]];
        assert.deepEqual([type, scheme], ["http", "Bearer"]);
        await assert.rejects((await connect("/keyed")).call("message/send", request("Hello")), /401|bearer/i);
        const extended = await (await connect("/fronted")).call("agent/getAuthenticatedExtendedCard");
        assert.equal(extended.skills.at(-1).id, "extended");
      });

      scenario("a blocking send, and a direct message", async ({ send }) => {
        const task = await send("chunks 3 10 2");
        assert.deepEqual([summary(task), textOf(task.artifacts)], ["task completed", "0 1 2 "]);
        const reply = await send("reply Grüße 🦀");
        assert.deepEqual([reply.kind, reply.role, textOf([reply])], ["message", "agent", "Grüße 🦀"]);
      });

      scenario("a stream's last event alone is final", async ({ streamed }) => {
        const events = await streamed("chunks 20 1 3000");
        const chunks = Array.from({ length: 20 }, (_, index) => String(index).padEnd(3000));
        assert.equal(textOf(events.map((event) => event.artifact)), chunks.join(""));
        assert.equal(events[0].kind, "task");
        assert.deepEqual(events.filter((event) => event.final), [events.at(-1)]);
        assert.equal(summary(events.at(-1)), "status-update completed true");
      });

      scenario("a second turn", async ({ streamed, call }) => {
        const first = await streamed("ask");
        assert.equal(summary(first.at(-1)), "status-update input-required true");
        const { id, contextId } = first[0];
        const second = await streamed("Paris", { taskId: id, contextId });
        assert.equal(summary(second.at(-1)), "status-update completed true");
        const { history, artifacts } = await call("tasks/get", { id });
        assert.deepEqual([textOf(history.filter(({ role }) => role === "user")), textOf(artifacts)], ["askParis", "Paris"]);
        assert.equal((await call("tasks/get", { id, historyLength: 1 })).history.length, 1);
      });

      scenario("files and data come back unchanged", async ({ send }) => {
        // The JavaScript SDK's protobuf has no file names.
        const name = sdk === "JavaScript" && binding === "HTTP+JSON" ? {} : { name: "a b" };
        const parts = [
          { kind: "file", file: { bytes: EVERY_BYTE, mimeType: "application/octet-stream", ...name } },
          { kind: "file", file: { uri: "https://files.example/a%20b.png", mimeType: "image/png", ...name } },
          { kind: "data", data: { data: [1, -2.5, null, true], kind: "text" } },
        ];
        assert.deepEqual((await send(parts)).artifacts[0].parts, parts);
      });

      scenario("a send that does not block, then resubscribe and cancel", async ({ send, stream, call }) => {
        const { id, status } = await send(LONG_RUN, { configuration: { blocking: false } });
        assert.match(status.state, /^(submitted|working)$/);
        let canceled, last;
        for await (last of stream("tasks/resubscribe", { id })) {
          if (last.artifact) canceled ??= await call("tasks/cancel", { id });
        }
        assert.deepEqual([canceled, last].map(summary), ["task canceled", "status-update canceled true"]);
      });

      scenario("errors are typed", async ({ send, call }) => {
        const is = (code, status) => (error) => (error.code ? error.code === code : error.status === status);
        await assert.rejects(call("tasks/get", { id: randomUUID() }), is(-32001, 404));
        const { id, contextId } = await send("Hello");
        await assert.rejects(call("tasks/cancel", { id }), is(-32002, 400));
        await assert.rejects(send("Again", { taskId: id, contextId }), is(-32004, 400));
      });

      scenario("a push config is set, read and used", async ({ send, call }, t) => {
        const receiver = await startReceiver(t);
        const { id, contextId } = await send("ask");
        const pushNotificationConfig = { id: "hook", url: receiver.url, token: "hook-token" };
        const config = { taskId: id, pushNotificationConfig };
        const plain = (value) => JSON.parse(JSON.stringify(value));
        assert.deepEqual(plain(await call("tasks/pushNotificationConfig/set", config)), config);
        const named = { id, pushNotificationConfigId: "hook" };
        assert.deepEqual(plain(await call("tasks/pushNotificationConfig/get", named)), config);
        await send("Paris", { taskId: id, contextId });
        const { headers, task } = await completion(receiver);
        assert.deepEqual([headers.get("X-A2A-Notification-Token"), task.id], ["hook-token", id]);
        assert.deepEqual(task.artifacts[0].parts, [{ kind: "text", text: "Paris" }]);
        // The Python client has neither of the other two.
        if (sdk === "Python") return;
        assert.deepEqual(plain(await call("tasks/pushNotificationConfig/list", { id })), [config]);
        await call("tasks/pushNotificationConfig/delete", named);
        assert.deepEqual(await call("tasks/pushNotificationConfig/list", { id }), []);
      });

      scenario("a push config travels with the message", async ({ send }, t) => {
        const receiver = await startReceiver(t);
        const authentication = { schemes: ["Bearer"], credentials: "hook-key" };
        await send("chunks 3 10 1", { configuration: { pushNotificationConfig: { url: receiver.url, authentication } } });
        const { headers, task } = await completion(receiver);
        assert.deepEqual([headers.get("Authorization"), textOf(task.artifacts)], ["Bearer hook-key", "012"]);
      });
    }
  });
}

async function completion(receiver) {
  for (;;) {
    const delivery = await receiver.next();
    const task = await delivery.json();
    assert.deepEqual([task.kind, delivery.headers.get("Content-Type")], ["task", "application/json"]);
    if (task.status.state === "completed") return { headers: delivery.headers, task };
  }
}
