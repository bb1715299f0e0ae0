import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, receiveNotification, toFile } from "a2a-edge";
import { card, mockAgent, status, task } from "./support/mock-agent.mjs";

test("a message and its options become the specification's request", async () => {
  const { agent, requests } = await mockAgent([Response.json(task("WORKING"))], {
    auth: "secret",
    headers: { "X-Trace": "7" },
  });
  const configuration = {
    acceptedOutputModes: ["text/plain"],
    historyLength: 0,
    returnImmediately: true,
    taskPushNotificationConfig: { url: "https://hook.test/" },
  };
  const addressing = { taskId: "t", contextId: "c", referenceTaskIds: ["r"] };
  await agent.send(
    { messageId: "mine", parts: ["Hi", { url: "https://files.test/a" }], metadata: { of: "message" } },
    { ...addressing, ...configuration, metadata: { of: "request" } },
  );
  assert.deepEqual(requests[0].json, {
    message: {
      messageId: "mine",
      role: "ROLE_USER",
      parts: [{ text: "Hi" }, { url: "https://files.test/a" }],
      metadata: { of: "message" },
      ...addressing,
    },
    configuration,
    metadata: { of: "request" },
  });
  const headers = new Headers(requests[0].headers);
  assert.deepEqual([headers.get("Authorization"), headers.get("X-Trace")], ["Bearer secret", "7"]);
});

test("push configs and the extended card use their routes", async () => {
  const config = { url: "https://hook.test/", id: "p", taskId: "t" };
  const page = { configs: [config], nextPageToken: "" };
  const { agent, requests } = await mockAgent(
    [config, config, page, {}, card({ name: "More" })].map((reply) => Response.json(reply)),
  );
  assert.deepEqual(await agent.createPushConfig(config), config);
  assert.deepEqual(await agent.getPushConfig("t", "p"), config);
  assert.deepEqual(await agent.listPushConfigs("t", { pageSize: 5 }), page);
  assert.equal(await agent.deletePushConfig("t", "p"), undefined);
  assert.equal((await agent.getExtendedCard()).name, "More");
  assert.deepEqual(
    requests.map(({ method, url }) => `${method} ${url.replace(agent.interface.url, "")}`),
    [
      "POST /tasks/t/pushNotificationConfigs",
      "GET /tasks/t/pushNotificationConfigs/p",
      "GET /tasks/t/pushNotificationConfigs?pageSize=5",
      "DELETE /tasks/t/pushNotificationConfigs/p",
      "GET /extendedAgentCard",
    ],
  );
});

test("paging is lazy, and ends when an agent repeats its token", async () => {
  const page = () => Response.json({ tasks: [task("WORKING").task], nextPageToken: "same" });
  const { agent, requests } = await mockAgent([page, page, page]);
  const tasks = agent.tasks({ statusTimestampAfter: new Date(0) });
  await tasks.next();
  assert.equal(requests.length, 1);
  await Array.fromAsync(tasks);
  assert.deepEqual(Object.fromEntries(new URL(requests.at(-1).url).searchParams), {
    pageToken: "same",
    statusTimestampAfter: "1970-01-01T00:00:00.000Z",
  });
  assert.equal(requests.length, 2);
});

test("bad input is refused by name, and nothing is sent", async () => {
  const { agent, requests } = await mockAgent([]);
  const refusals = {
    "message.parts": () => agent.send([]),
    "message.parts[0]": () => agent.send(undefined),
    "message.parts[1].raw": () => agent.send(["a", { raw: "not base64!" }]),
    pageSize: () => agent.listTasks({ pageSize: 0.5 }),
    id: () => agent.subscribe("").next(),
    timeoutMs: () => agent.getTask("t", { timeoutMs: "soon" }),
    url: () => connect("agent.test"),
    binding: () => connect(card(), { binding: "GRPC" }),
    headers: () => connect(card(), { headers: { "X-Key": "two\nlines" } }),
    trustedOrigins: () => connect(card(), { trustedOrigins: "https://agent.test" }),
    fetch: () => connect(card(), { fetch: "yes" }),
    "part.url": () => toFile({ url: "file:///notes.txt" }),
  };
  for (const [field, attempt] of Object.entries(refusals)) {
    await assert.rejects(attempt, { name: "A2AError", code: "INVALID_PARAMS", field });
  }
  assert.equal(requests.length, 0);
});

test("a URL part is downloaded without credentials", async () => {
  const fetch = (url, { credentials }) =>
    new Response(credentials, { status: url.endsWith("gone") ? 404 : 200 });
  const file = await toFile({ url: "https://files.test/a", filename: "a.txt" }, { fetch });
  assert.deepEqual([file.name, await file.text()], ["a.txt", "omit"]);
  await assert.rejects(toFile({ url: "https://files.test/gone" }, { fetch }), { status: 404 });
});

test("a notification is read only with its token, credentials and task", async () => {
  const expected = { token: "k", authentication: { scheme: "Bearer", credentials: "s" }, taskId: "t" };
  const right = { "X-A2A-Notification-Token": "k", Authorization: "Bearer s" };
  const post = (headers, body = JSON.stringify(status("COMPLETED"))) =>
    new Request("https://hook.test/", { method: "POST", headers: { ...right, ...headers }, body });
  assert.deepEqual(await receiveNotification(post({ "X-A2A-Delivery-Id": "9" }), expected), {
    event: status("COMPLETED"),
    deliveryId: "9",
  });
  for (const [request, config, status] of [
    [post({ "X-A2A-Notification-Token": "x" }), expected, 401],
    [post({ Authorization: "Bearer x" }), expected, 401],
    [post(), { ...expected, taskId: "other" }, 403],
    [post({}, "{}"), expected, 400],
    [post(), {}, 500],
  ]) {
    await assert.rejects(receiveNotification(request, config), { name: "A2AError", status });
  }
});
