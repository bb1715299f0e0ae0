// What any client must be able to do with any agent that follows the scripted commands.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { startReceiver } from "./receiver.mjs";

export const BINDINGS = ["JSONRPC", "HTTP+JSON"];
export const GRPC_WEB = "urn:a2a-edge:binding:grpc-web:v1";
export const EVERY_BYTE = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)).toString("base64");

const COMPLETED = "TASK_STATE_COMPLETED";
const CANCELED = "TASK_STATE_CANCELED";
const INPUT_REQUIRED = "TASK_STATE_INPUT_REQUIRED";
/** Runs for a minute, so it is still running whenever a test gets to it. */
export const LONG_RUN = "chunks 1200 50 8";

export function request(content, { configuration, ...fields } = {}) {
  const parts = typeof content === "string" ? [{ text: content }] : content;
  return {
    message: { messageId: randomUUID(), role: "ROLE_USER", parts, ...fields },
    configuration,
  };
}

export const stateOf = (event) => (event.task ?? event.statusUpdate)?.status.state;
const textOf = (parts) => parts.map((part) => part.text).join("");
const outputOf = (task) => textOf(task.artifacts.flatMap((artifact) => artifact.parts));
const streamedText = (events) =>
  textOf(events.flatMap((event) => event.artifactUpdate?.artifact.parts ?? []));
const idsOf = (items = []) => items.map((item) => item.id).sort();

/** Declares the tests for a peer of 1.0 with both JSON bindings. `connect()` is that of `clients.mjs`. */
export function scenarios(connect) {
  callScenarios(connect);
  declaring(connect)("discovery", ({ card }) => {
    const offered = card.supportedInterfaces.filter((one) => one.protocolVersion === "1.0");
    const inJson = offered.map((one) => one.protocolBinding).filter((name) => name !== GRPC_WEB);
    assert.deepEqual(inJson.sort(), BINDINGS.toSorted());
    assert.equal(card.capabilities.streaming, true);
    assert.equal(card.capabilities.pushNotifications, true);
    assert.ok(card.name && card.skills[0].id);
  });
}

/** Those that hold on any binding of 1.0. */
export function callScenarios(connect) {
  turnScenarios(connect);
  taskScenarios(declaring(connect));
  pushScenarios(declaring(connect));
}

function declaring(connect) {
  return (name, run) =>
    test(name, { timeout: 30_000 }, async (t) => {
      const agent = await connect();
      const send = (content, fields) => agent.call("SendMessage", request(content, fields));
      const start = async (content, fields) => (await send(content, fields)).task;
      const streamed = (content, fields) =>
        Array.fromAsync(agent.stream("SendStreamingMessage", request(content, fields)));
      await run({ ...agent, send, start, streamed }, t);
    });
}

/** Those that hold in 0.3 too. */
export function turnScenarios(connect, { opensWithSnapshot = true } = {}) {
  const scenario = declaring(connect);

  scenario("a blocking send returns the finished task", async ({ start }) => {
    const task = await start("chunks 3 10 2");
    assert.equal(task.status.state, COMPLETED);
    assert.equal(task.artifacts.length, 1);
    assert.equal(outputOf(task), "0 1 2 ");
    assert.equal((await start("fail")).status.state, "TASK_STATE_FAILED");
  });

  scenario("a direct message, sent and streamed", async ({ send, streamed }) => {
    const replies = [await send("reply Grüße 🦀"), ...(await streamed("reply Grüße 🦀"))];
    const said = replies.map(({ message }) => [message.role, textOf(message.parts)]);
    assert.deepEqual(said, Array(2).fill(["ROLE_AGENT", "Grüße 🦀"]));
  });

  scenario("a stream gives the task, each chunk and the end", async ({ streamed }) => {
    const events = await streamed("chunks 40 1 2000");
    const chunks = Array.from({ length: 40 }, (_, index) => String(index).padEnd(2000));
    assert.ok(events[0].task.id);
    assert.equal(streamedText(events), chunks.join(""));
    const appends = events.flatMap(({ artifactUpdate }) =>
      artifactUpdate ? !!artifactUpdate.append : [],
    );
    assert.equal(appends.lastIndexOf(false), 0, "only the first chunk starts the artifact");
    assert.equal(stateOf(events.at(-1)), COMPLETED);
  });

  scenario("a second turn completes a task that asked", async ({ start, call }) => {
    const { id, contextId, status } = await start("ask");
    assert.equal(status.state, INPUT_REQUIRED);
    const task = await start("Paris", { taskId: id, contextId });
    assert.deepEqual([task.id, task.status.state, outputOf(task)], [id, COMPLETED, "Paris"]);

    const { history } = await call("GetTask", { id });
    const asked = history
      .filter(({ role }) => role === "ROLE_USER")
      .map(({ parts }) => textOf(parts));
    assert.deepEqual(asked, ["ask", "Paris"]);
    assert.deepEqual((await call("GetTask", { id, historyLength: 1 })).history, history.slice(-1));
    assert.equal((await call("GetTask", { id, historyLength: 0 })).history, undefined);
  });

  scenario("returnImmediately, then subscribe and cancel", async ({ start, stream, call }) => {
    const { id, status } = await start(LONG_RUN, { configuration: { returnImmediately: true } });
    assert.match(status.state, /^TASK_STATE_(SUBMITTED|WORKING)$/);
    const events = [];
    let canceled;
    for await (const event of stream("SubscribeToTask", { id })) {
      events.push(event);
      if (event.artifactUpdate) canceled ??= await call("CancelTask", { id });
    }
    assert.equal((opensWithSnapshot ? events[0] : events.at(-1)).task.id, id);
    assert.deepEqual([canceled.status.state, stateOf(events.at(-1))], [CANCELED, CANCELED]);
    assert.equal((await call("GetTask", { id })).status.state, CANCELED);
  });

  scenario("both turns stream", async ({ streamed }) => {
    const first = await streamed("ask");
    assert.equal(stateOf(first.at(-1)), INPUT_REQUIRED);
    const second = await streamed("Paris", {
      taskId: first[0].task.id,
      contextId: first[0].task.contextId,
    });
    assert.deepEqual([streamedText(second), stateOf(second.at(-1))], ["Paris", COMPLETED]);
  });
}

function taskScenarios(scenario) {
  scenario("files and data come back unchanged", async ({ start, streamed }) => {
    const parts = [
      { text: "Line\r\nbreaks\u2028 and 日本語", metadata: { page_number: 1 } },
      { raw: EVERY_BYTE, filename: "bytes.bin", mediaType: "application/octet-stream" },
      { url: "https://files.example/a%20b.png", filename: "a b.png", mediaType: "image/png" },
      { data: { snake_case: [1, -2.5, null, true], empty: {} }, mediaType: "application/json" },
      { data: ["any", "JSON"] },
    ];
    assert.deepEqual((await start(parts)).artifacts[0].parts, parts);
    const update = (await streamed(parts)).find((event) => event.artifactUpdate);
    assert.deepEqual(update.artifactUpdate.artifact.parts, parts);
  });

  scenario("a subscriber sees a paused task resume", async ({ start, stream }) => {
    const { id, contextId } = await start("ask");
    const subscription = stream("SubscribeToTask", { id });
    assert.equal(stateOf((await subscription.next()).value), INPUT_REQUIRED);
    await start("Paris", { taskId: id, contextId });
    const events = await Array.fromAsync(subscription);
    assert.deepEqual([streamedText(events), stateOf(events.at(-1))], ["Paris", COMPLETED]);
  });

  scenario("ListTasks filters and pages", async ({ start, call }) => {
    const contextId = randomUUID();
    const tasks = [];
    for (const text of ["one", "ask", "three", "fail", "five"])
      tasks.push(await start(text, { contextId }));
    await start("in another context");
    const list = (query) => call("ListTasks", { contextId, ...query });

    const pages = [await list({ pageSize: 2 })];
    while (pages.at(-1).nextPageToken && pages.length < tasks.length) {
      pages.push(await list({ pageSize: 2, pageToken: pages.at(-1).nextPageToken }));
    }
    assert.deepEqual(
      pages.map((page) => `${page.tasks.length} of ${page.totalSize}`),
      ["2 of 5", "2 of 5", "1 of 5"],
    );
    const listed = pages.flatMap((page) => page.tasks);
    assert.deepEqual(idsOf(listed), idsOf(tasks));
    const times = listed.map((task) => Date.parse(task.status.timestamp));
    assert.deepEqual(
      times,
      times.toSorted((left, right) => right - left),
      "newest first",
    );
    assert.deepEqual(
      listed.flatMap((task) => task.artifacts ?? []),
      [],
    );

    assert.deepEqual(idsOf((await list({ status: INPUT_REQUIRED })).tasks), [tasks[1].id]);
    const done = await list({ status: COMPLETED, includeArtifacts: true, historyLength: 0 });
    assert.deepEqual(done.tasks.map(outputOf).sort(), ["five", "one", "three"]);
    assert.deepEqual(
      done.tasks.flatMap((task) => task.history ?? []),
      [],
    );
    const since = async (time) =>
      idsOf((await list({ statusTimestampAfter: new Date(time).toISOString() })).tasks);
    assert.deepEqual(await since(times.at(-1) - 1), idsOf(tasks));
    assert.deepEqual(await since(times[0] + 1), []);
  });

  scenario("errors are typed", async ({ start, streamed, call, stream }) => {
    const missing = randomUUID();
    const notFound = { code: "TASK_NOT_FOUND" };
    await assert.rejects(call("GetTask", { id: missing }), notFound);
    await assert.rejects(call("CancelTask", { id: missing }), notFound);
    await assert.rejects(stream("SubscribeToTask", { id: missing }).next(), notFound);
    await assert.rejects(start("Hello", { taskId: missing }), notFound);
    await assert.rejects(streamed("Hello", { taskId: missing }), notFound);

    const { id, contextId } = await start("Hello");
    await assert.rejects(call("CancelTask", { id }), { code: "TASK_NOT_CANCELABLE" });
    await assert.rejects(start("Again", { taskId: id, contextId }), {
      code: "UNSUPPORTED_OPERATION",
    });
    await assert.rejects(call("ListTasks", { contextId, pageToken: "forged" }), {
      code: "INVALID_PARAMS",
    });
  });
}

// Each config has one secret, because the JavaScript SDK leaves the token out when it has both.
function pushScenarios(scenario) {
  async function assertCompletionArrives(receiver, taskId, header, secret) {
    for (let event = {}; stateOf(event) !== COMPLETED;) {
      const delivery = await receiver.next();
      assert.equal(delivery.headers.get(header), secret);
      event = await delivery.json();
      assert.equal(event.task?.id ?? Object.values(event)[0].taskId, taskId);
    }
  }

  scenario(
    "push configs are created, read, listed, deleted and used",
    async ({ start, call }, t) => {
      const receiver = await startReceiver(t);
      const { id: taskId, contextId } = await start("ask");
      const listed = async () =>
        idsOf((await call("ListTaskPushNotificationConfigs", { taskId })).configs);
      const essentials = ({ id, taskId, url, token }) => ({ id, taskId, url, token });
      const config = { id: "kept", taskId, url: receiver.url, token: "hook-token" };

      assert.deepEqual(
        essentials(await call("CreateTaskPushNotificationConfig", config)),
        essentials(config),
      );
      await call("CreateTaskPushNotificationConfig", { ...config, id: "removed", token: "stale" });
      const read = await call("GetTaskPushNotificationConfig", { taskId, id: "kept" });
      assert.deepEqual(essentials(read), essentials(config));
      assert.deepEqual(await listed(), ["kept", "removed"]);
      await call("DeleteTaskPushNotificationConfig", { taskId, id: "removed" });
      assert.deepEqual(await listed(), ["kept"]);

      await start("Paris", { taskId, contextId });
      await assertCompletionArrives(receiver, taskId, "X-A2A-Notification-Token", "hook-token");
    },
  );

  scenario("a push config travels with the message", async ({ start }, t) => {
    const receiver = await startReceiver(t);
    const authentication = { scheme: "Bearer", credentials: "hook-key" };
    const taskPushNotificationConfig = { url: receiver.url, authentication };
    const configuration = { returnImmediately: true, taskPushNotificationConfig };
    const task = await start("chunks 3 10 1", { configuration });
    await assertCompletionArrives(receiver, task.id, "Authorization", "Bearer hook-key");
  });
}
