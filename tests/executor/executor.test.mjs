// The same executors under the official SDK's server, on Node, and under the adapter, on workerd.
import assert from "node:assert/strict";
import { once } from "node:events";
import { after, test } from "node:test";
import { DefaultRequestHandler, InMemoryTaskStore } from "@a2a-js/sdk/server";
import { agentCardHandler, jsonRpcHandler } from "@a2a-js/sdk/server/express";
import { connect, textOf } from "a2a-edge";
import express from "express";
import { reaches, start, stateOf, statusText, until } from "../agents/support.mjs";
import { bundleWorker } from "../support/bundle.mjs";
import { startWorkerd } from "../support/workerd.mjs";
import { EXTENSION, Executors, cardAt } from "./executors.mjs";

async function startOfficial() {
  const app = express();
  const server = app.listen(0, "127.0.0.1");
  await once(server, "listening");
  after(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  const requestHandler = new DefaultRequestHandler(cardAt(`${url}/a2a`), new InMemoryTaskStore(), new Executors());
  const userBuilder = async (request) => ({ isAuthenticated: true, userName: /(\w+)-key/.exec(request.headers.authorization)[1] });
  app.use("/.well-known/agent-card.json", agentCardHandler({ agentCardProvider: requestHandler }));
  app.use("/a2a", jsonRpcHandler({ requestHandler, userBuilder }));
  return url;
}

const bundled = bundleWorker("tests/executor/worker.mjs", "executors");
const workerd = await startWorkerd("scripted-ts", { edit: (config) => config.replaceAll("build/scripted-ts/", "build/executors/") });
after(() => workerd.stop());
const as = (url, user = "alice") => connect(url, { headers: { Authorization: `Bearer ${user}-key` }, extensions: [EXTENSION] });
const [official, ours] = await Promise.all([as(await startOfficial()), as(`${workerd.url}/plain`)]);

/** Without what each server makes up: times, and the ids of tasks, contexts and the caller's messages. */
function comparable(result) {
  const { id, contextId } = result.task ?? result.message ?? result;
  const json = JSON.stringify(result, (key, value) => {
    if (value?.role === "ROLE_USER") return { ...value, messageId: undefined, taskId: undefined, contextId: undefined };
    return key === "timestamp" || key === "closing" || value?.length === 0 ? undefined : value;
  });
  return JSON.parse(json.replaceAll(id ?? "\0", "TASK").replaceAll(contextId, "CONTEXT"));
}

/** Plays a scene against both servers, checks that it gives the same, and gives that. */
async function same(scene) {
  const [expected, actual] = await Promise.all([official, ours].map(async (agent) => [await scene(agent)].flat().map(comparable)));
  assert.deepEqual(actual, expected);
  return actual;
}

test("artifacts keep their ids, and messages and tasks their metadata", async () => {
  const [{ task }] = await same(async (agent) => {
    const sent = await agent.send("report");
    const streamed = (await Array.fromAsync(agent.stream("report"))).at(-1).task;
    return [sent, await agent.getTask(sent.task.id), await agent.getTask(streamed.id), { ...streamed, metadata: undefined }];
  });
  assert.deepEqual(task.artifacts.map(({ artifactId }) => artifactId), ["body", "figures"]);
  assert.deepEqual(task.metadata, { kind: "report", pages: 2, cost: 3, model: "none" });
});

test("a stream has the same chunks", async () => {
  const chunks = await same(async (agent) =>
    (await Array.fromAsync(agent.stream("report"))).flatMap(({ event: { artifactUpdate: update } }) => (update ? { ...update, id: update.taskId } : [])),
  );
  assert.equal(chunks.length, 5);
});

test("every kind of part goes in and comes out", async () => {
  const parts = ["echo", new File([new Uint8Array([0, 255, 128])], "b.bin"), { data: { deep: [null, 1.5, "é😀"] }, metadata: { n: 1 } }];
  const [{ task }] = await same((agent) => agent.send(parts));
  assert.equal(task.artifacts[0].parts[1].raw, "AP+A");
});

test("a task that is published whole, once", async () => {
  const [{ task }] = await same((agent) => agent.send("whole"));
  assert.deepEqual([stateOf(task), task.history.length], ["COMPLETED", 3]);
});

test("a direct reply makes no task", async () => {
  const { totalSize } = await ours.listTasks();
  const [{ message }] = await same((agent) => agent.send("reply"));
  assert.deepEqual([message.messageId, message.metadata, (await ours.listTasks()).totalSize], ["said: Hello", { cached: true }, totalSize]);
});

test("questions: each turn sees the paused task, and appends to an earlier turn's artifact", async () => {
  const turns = await same(async (agent) => {
    const first = await agent.send("interview");
    return [first, await agent.send("Ada", { taskId: first.task.id }), await agent.send("London", { taskId: first.task.id })];
  });
  assert.deepEqual(turns.map(({ task }) => stateOf(task)), ["INPUT_REQUIRED", "INPUT_REQUIRED", "COMPLETED"]);
  assert.deepEqual(turns[2].task.artifacts[0].parts.at(-1).data.history, ["interview", "Question 1", "Ada", "Question 2", "London"]);
});

test("each state that ends a turn, with a message and without", async () => {
  for (const state of ["COMPLETED", "FAILED", "REJECTED", "CANCELED", "INPUT_REQUIRED", "AUTH_REQUIRED"]) {
    const ended = await same((agent) => Promise.all([agent.send(`end ${state}`), agent.send(`end ${state} Because`)]));
    assert.deepEqual(ended.map(({ task }) => [stateOf(task), statusText(task)]), [[state, undefined], [state, "Because"]]);
  }
});

test("the user, the ids, metadata, extensions and referenced tasks reach the executor", async () => {
  const [{ task }] = await same(async (agent) => {
    const referenceTaskIds = [(await agent.send("report")).task.id];
    const options = { referenceTaskIds, metadata: { of: "request" }, acceptedOutputModes: ["text/plain"], historyLength: 0 };
    return agent.send({ parts: ["context"], metadata: { of: "message" } }, options);
  });
  assert.deepEqual(task.artifacts[0].parts[0].data, {
    ids: ["TASK", "CONTEXT", "TASK", "CONTEXT"],
    user: [true, "alice"],
    extensions: [EXTENSION],
    metadata: [{ of: "request" }, { of: "message" }],
    modes: ["text/plain"],
    referenced: [[3, ["body", "figures"]]],
  });
});

test("a cancel reaches cancelTask once, for a running task and for a paused one", async () => {
  for (const [command, state] of [["count 10000", "WORKING"], ["count 1 pause", "INPUT_REQUIRED"]]) {
    await same(async (agent) => {
      const id = await start(agent, command);
      await until(async () => (await agent.getTask(id)).artifacts?.length);
      if (state !== "WORKING") await reaches(agent, id, state);
      const canceled = await agent.cancelTask(id);
      assert.equal(await until(async () => Number(textOf(await agent.send(`canceled ${id}`)))), 1);
      return { ...canceled, artifacts: undefined };
    });
  }
  const { task } = await ours.send("end CANCELED");
  assert.equal(textOf(await ours.send(`canceled ${task.id}`)), "0");
});

test("an executor that waits for a credential goes on when it has it", async () => {
  const [paused, done] = await same(async (agent) => {
    const { task } = await agent.send("authorise");
    await agent.send(`grant ${task.id}`);
    return [task, await reaches(agent, task.id, "COMPLETED")];
  });
  assert.deepEqual([stateOf(paused), textOf(done)], ["AUTH_REQUIRED", "granted"]);
});

test("a stream stays open while it waits", async () => {
  await same(async (agent) => {
    let last;
    for await (const { task } of agent.stream("authorise")) {
      if (stateOf((last = task)) === "AUTH_REQUIRED") await agent.send(`grant ${task.id}`);
    }
    assert.equal(textOf(last), "granted");
    return last;
  });
});

test("an executor that throws, or ends on no state, fails its task, and only the log says why", async () => {
  const causes = { "throw": /hunter2/, "throw later": /hunter2/, "forget": /no final status/, "old": /make it with AgentEvent/ };
  for (const [command, cause] of Object.entries(causes)) {
    const logged = workerd.log.length;
    const { task } = await ours.send(command);
    assert.equal(stateOf(task), "FAILED");
    assert.doesNotMatch(statusText(task), cause);
    assert.equal(task.artifacts?.length ?? 0, command === "throw later" ? 1 : 0);
    await until(() => cause.test(workerd.log.slice(logged)));
  }
});

test("the SDK's card is served with our addresses and security", () => {
  const described = ({ name, version, skills, defaultInputModes }) => ({ name, version, defaultInputModes, skills: skills.map(({ id, tags, examples }) => [id, tags, examples]) });
  assert.deepEqual(described(ours.card), described(official.card));
  assert.ok(ours.card.supportedInterfaces.every(({ url }) => url.startsWith(workerd.url)));
  assert.equal(Object.keys(ours.card.securitySchemes).length, 1);
});

test("after SIGKILL a paused task goes on, and a resumable executor runs again with no chunk doubled", async () => {
  const resumable = await as(`${workerd.url}/resumable`);
  const asked = await start(ours, "interview");
  const second = (await resumable.send("count 100 pause")).task.id;
  await resumable.send("go", { taskId: second, returnImmediately: true });
  const [first, lost] = [await start(resumable, "count 100"), await start(ours, "count 10000")];
  await until(async () => (await resumable.getTask(first)).artifacts?.[0].parts.length > 2);
  assert.equal(stateOf(await resumable.getTask(second)), "WORKING");
  await workerd.restart();

  const numbers = Array.from({ length: 100 }, (_, number) => String(number));
  const written = async (id) => (await reaches(resumable, id, "COMPLETED")).artifacts.map(({ parts }) => parts.map(({ text }) => text));
  assert.deepEqual([await written(first), await written(second)], [[numbers], [["from", ...numbers]]]);
  assert.equal(statusText((await ours.send("Ada", { taskId: asked })).task), "Question 2");
  await reaches(ours, lost, "FAILED");
});

test("a Worker that imports neither has none of the adapter, the SDK or the testing kit", () => {
  const extras = /worker\/(executor|testing)|@a2a-js|vitest/;
  assert.doesNotMatch(bundleWorker("pkg/templates/typescript/src/index.ts", "executors-none").join(), extras);
  assert.match(bundled.join(), extras);
});
