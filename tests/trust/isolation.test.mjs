// Every operation, on each binding, by the owner of a task and by everyone else.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { assertRefused, bearer, message, resultOf, ROUTES, startAgents } from "./support.mjs";

const agents = await startAgents();
after(() => agents.stop());

const WEBHOOK = "https://hooks.example/in";
const onTask = (id) => message("the answer", { taskId: id });

/** The parameters about a task, and how its owner can tell that the operation reached it. */
const OPERATIONS = {
  SendMessage: [onTask, (result) => result.task.id],
  SendStreamingMessage: [onTask, (result) => result.task.id],
  GetTask: [(id) => ({ id }), (task) => task.id],
  CancelTask: [(id) => ({ id }), (task) => task.id],
  SubscribeToTask: [(id) => ({ id }), (result) => result.task.id],
  CreateTaskPushNotificationConfig: [(taskId) => ({ taskId, url: WEBHOOK }), (config) => config.taskId],
  GetTaskPushNotificationConfig: [(taskId) => ({ taskId, id: "hook" }), (config) => config.taskId],
  ListTaskPushNotificationConfigs: [(taskId) => ({ taskId }), (list) => list.configs[0].taskId],
  DeleteTaskPushNotificationConfig: [(taskId) => ({ taskId, id: "hook" })],
  ListTasks: [(_, contextId) => ({ contextId }), (list) => list.tasks[0].id],
  GetExtendedAgentCard: [() => ({})],
};

test("the table has every operation", () => {
  assert.deepEqual(Object.keys(OPERATIONS).sort(), Object.keys(ROUTES).sort());
});

for (const binding of ["JSONRPC", "HTTP+JSON"]) {
  const as = (name, tenant, mount = "tenants") => {
    const agent = agents.at(mount, name ? bearer(`${name}-key`) : {}, binding);
    return (operation, params) => agent.call(operation, { ...params, tenant });
  };
  const owner = as("alice", "acme");
  const strangers = { "another caller": ["bob", "acme"], "another tenant": ["alice", "globex"] };

  for (const [operation, [about, idIn]] of Object.entries(OPERATIONS)) {
    test(`${operation} on ${binding}`, async () => {
      const { id, contextId } = resultOf(await owner("SendMessage", message("ask"))).task;
      resultOf(await owner("CreateTaskPushNotificationConfig", { taskId: id, id: "hook", url: WEBHOOK }));
      const webhooks = async () => resultOf(await owner("ListTaskPushNotificationConfigs", { taskId: id })).configs ?? [];
      const snapshot = async () => [resultOf(await owner("GetTask", { id })), await webhooks()];
      const before = await snapshot();
      const invented = id.replace(/.{8}$/, "0".repeat(8));

      for (const [who, [name, tenant]] of Object.entries(strangers)) {
        const ask = (task) => as(name, tenant)(operation, about(task, contextId));
        const reply = await ask(id);
        if (operation === "ListTasks") {
          assert.deepEqual(resultOf(reply), { tasks: [], nextPageToken: "", pageSize: 50, totalSize: 0 }, who);
        } else if (operation === "GetExtendedAgentCard") {
          assert.deepEqual([reply.result.version, reply.result.supportedInterfaces[0].tenant], [name, tenant]);
        } else {
          assert.equal(reply.reason, "TASK_NOT_FOUND", who);
          const seen = ({ status, headers, message }, task) => [
            status,
            [...headers].filter(([header]) => header !== "date"),
            message.replace(task, "ID"),
          ];
          assert.deepEqual(seen(reply, id), seen(await ask(invented), invented), who);
        }
      }
      assertRefused(await as(undefined, "acme")(operation, about(id, contextId)), 401, /Authorization: Bearer/);
      assertRefused(await as("bob", "globex")(operation, about(id, contextId)), 403, /may not use the tenant/);
      assert.deepEqual(await snapshot(), before);

      const result = resultOf(await owner(operation, about(id, contextId)));
      if (idIn) assert.equal(idIn(result), id);
      else if (operation === "GetExtendedAgentCard") assert.equal(result.version, "alice");
      else assert.deepEqual(await webhooks(), []);
    });
  }
}

const alice = agents.at("tenants", bearer("alice-key"));
const bob = agents.at("tenants", bearer("bob-key"));

test("another's context, task reference, message id and page token lead nowhere", async () => {
  const [acme, contextId, messageId] = [{ tenant: "acme" }, "shared-name", crypto.randomUUID()];
  const { id } = await alice.task("secret", { contextId, messageId }, acme);
  await alice.task("another", {}, acme);
  const data = (task) => task.artifacts[0].parts[0].data;
  assert.deepEqual(data(await alice.task("references", { referenceTaskIds: [id] }, acme)), [id]);
  const { nextPageToken: pageToken } = resultOf(await alice.call("ListTasks", { ...acme, pageSize: 1 }));
  for (const [stranger, under] of [[bob, acme], [alice, { tenant: "globex" }]]) {
    assert.deepEqual(data(await stranger.task("context", { contextId }, under)), []);
    assert.deepEqual(data(await stranger.task("references", { referenceTaskIds: [id] }, under)), []);
    assert.notEqual((await stranger.task("secret", { contextId, messageId }, under)).id, id);
    assert.equal((await stranger.call("ListTasks", { ...under, pageToken })).reason, "INVALID_PARAMS");
  }
});

test("the same caller at another agent has other tasks", async () => {
  const { id } = await agents.at("header", { "X-API-Key": "alice-key" }).task("hi");
  assert.equal((await agents.at("signed", { "X-API-Key": "alice-key" }).call("GetTask", { id })).reason, "TASK_NOT_FOUND");
});

test("one tenant need not be named, several must be, and an agent with none takes none", async () => {
  const { id } = await bob.task("hi");
  assert.equal(resultOf(await bob.call("GetTask", { id, tenant: "acme" })).id, id);
  assert.equal((await bob.whoami()).tenant, "acme");
  assert.match((await alice.send("hi")).message, /tenant is required, as one of acme, globex/);
  const plain = agents.at("header", { "X-API-Key": "alice-key" });
  assert.match((await plain.send("hi", {}, { tenant: "acme" })).message, /no tenants/);
});

test("cards carry the tenant that a client is to send", async () => {
  const tenants = (card) => [...new Set(card.supportedInterfaces.map((it) => it.tenant))];
  assert.deepEqual(tenants(await alice.card()), [undefined]);
  assert.deepEqual(tenants(await alice.card("?tenant=globex")), ["globex"]);
  assert.deepEqual(tenants(await agents.at("header").card("?tenant=globex")), [undefined]);
  assert.deepEqual(tenants(resultOf(await alice.call("GetExtendedAgentCard"))), ["acme", "globex"]);
});

test("nothing that a caller sends can pose as the identity that the Worker gives an object", async () => {
  const caller = { issuer: "a2a-edge", subject: "alice" };
  const pose = { object: { agent: "trust-tenants", tenant: "globex", caller, shard: 0 }, caller, standing: { scopes: ["book"] } };
  const names = ["X-A2A-Caller", "X-A2A-Tenant", "X-Forwarded-User", "Cf-Access-Authenticated-User-Email"];
  const posing = agents.at("tenants", { ...bearer("bob-key"), ...Object.fromEntries(names.map((name) => [name, "alice"])) });
  const { name, tenant, scopes } = await posing.whoami({ metadata: pose }, { ...pose, metadata: pose });
  assert.deepEqual([name, tenant, scopes], ["bob", "acme", []]);

  const command = { version: 1, ...pose, action: { Call: "ListTasks" }, address: "", nonce: "n" };
  const headers = { ...bearer("bob-key"), "Content-Type": "application/json" };
  const reply = await fetch(`${bob.base}/a2a`, { method: "POST", headers, body: `${JSON.stringify(command)}\n{}` });
  assert.equal((await reply.json()).error.code, -32700);
});
