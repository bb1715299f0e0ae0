// The table of isolation.test.mjs again, for gRPC-Web and A2A 0.3, through our client and with tokens.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { connect } from "a2a-edge";
import { grpcWeb } from "a2a-edge/grpc-web";
import { importJWK, SignJWT } from "jose";
import { AUDIENCE, startProvider } from "./provider.mjs";
import { ROUTES, startAgents } from "./support.mjs";

const provider = await startProvider();
const agents = await startAgents({ ISSUER: provider.issuer });
after(() => Promise.all([agents.stop(), provider.stop()]));

const DIALECTS = {
  "gRPC-Web": { binding: grpcWeb },
  "JSON-RPC 0.3": { binding: "JSONRPC", protocolVersion: "0.3" },
  "HTTP+JSON 0.3": { binding: "HTTP+JSON", protocolVersion: "0.3" },
};
const url = "https://hooks.example/in";

async function first(updates) {
  for await (const { task } of updates) return task;
}

/** Each gives the id of the task that it reached, if its answer has one. */
const OPERATIONS = {
  SendMessage: async (agent, { id }) => (await agent.send("yes", { taskId: id })).task.id,
  SendStreamingMessage: async (agent, { id }) => (await first(agent.stream("yes", { taskId: id }))).id,
  GetTask: async (agent, { id }) => (await agent.getTask(id)).id,
  CancelTask: async (agent, { id }) => (await agent.cancelTask(id)).id,
  SubscribeToTask: async (agent, { id }) => (await first(agent.subscribe(id))).id,
  CreateTaskPushNotificationConfig: async (agent, { id }) => (await agent.createPushConfig({ taskId: id, url })).taskId,
  GetTaskPushNotificationConfig: async (agent, { id }) => (await agent.getPushConfig(id, "hook")).taskId,
  ListTaskPushNotificationConfigs: async (agent, { id }) => (await agent.listPushConfigs(id)).configs[0].taskId,
  DeleteTaskPushNotificationConfig: (agent, { id }) => agent.deletePushConfig(id, "hook").then(() => id),
  ListTasks: async (agent, { contextId }) => (await agent.listTasks({ contextId })).tasks[0]?.id,
  GetExtendedAgentCard: async (agent) => (await agent.getExtendedCard()).version,
};

async function token(sub, org) {
  const [key] = provider.keys;
  const unsigned = new SignJWT({ iss: provider.issuer, aud: AUDIENCE, sub, org }).setExpirationTime("10m");
  return unsigned.setProtectedHeader({ alg: key.alg, kid: key.kid }).sign(await importJWK(key));
}

for (const [dialect, options] of Object.entries(DIALECTS)) {
  const as = async (auth) => connect(agents.at("organisations").base, { ...options, auth: await auth, retries: 0 });

  for (const operation of Object.keys(ROUTES)) {
    // Version 0.3 has no such operation.
    if (operation === "ListTasks" && options.protocolVersion) continue;

    test(`${operation} on ${dialect}`, async () => {
      const call = OPERATIONS[operation];
      const owner = await as(token("erin", "acme"));
      const { task } = await owner.send("ask");
      await owner.createPushConfig({ taskId: task.id, id: "hook", url });
      const snapshot = () => Promise.all([owner.getTask(task.id), owner.listPushConfigs(task.id)]);
      const before = await snapshot();

      for (const [name, tenant] of [["frank", "acme"], ["erin", "globex"]]) {
        const attempt = call(await as(token(name, tenant)), task);
        if (operation === "ListTasks") assert.equal(await attempt, undefined);
        else if (operation === "GetExtendedAgentCard") assert.equal(await attempt, name);
        else await assert.rejects(attempt, { code: "TASK_NOT_FOUND" });
      }
      await assert.rejects(call(await as(undefined), task), { code: "UNAUTHENTICATED" });
      assert.deepEqual(await snapshot(), before);
      assert.equal(await call(owner, task), operation === "GetExtendedAgentCard" ? "erin" : task.id);
    });
  }
}
