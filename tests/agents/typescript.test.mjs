// What is particular to a2a-edge/worker. The engine's own behaviour has its suites elsewhere.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, describe, test } from "node:test";
import { connect, textOf } from "a2a-edge";
import { startJavaScriptAgent, startPythonAgent } from "../interop/peers.mjs";
import { startWorkerd } from "../support/workerd.mjs";
import { artifactNames, reaches, start, stateOf, statusText, until } from "./support.mjs";

const server = await startWorkerd("scripted-ts");
after(server.stop);

const quirks = await connect(`${server.url}/hono/quirks`, { auth: "alice-key" });
const probe = await connect(`${server.url}/probe`, { auth: "alice-key" });
const run = async (agent, ...sent) => (await agent.send(...sent)).task;
const dataOf = (task) => task.artifacts.at(-1).parts[0].data;
const logged = (text) => until(() => server.log.includes(text), `"${text}" in the log`);

describe("mounting", () => {
  test("an agent under a Hono app has that path in its card, and the app keeps its routes", async () => {
    assert.equal(quirks.interface.url, `${server.url}/hono/quirks/a2a`);
    assert.equal(await (await fetch(`${server.url}/elsewhere`)).text(), "No such page");
    const stray = await fetch(`${server.url}/hono/nothing`);
    assert.deepEqual([stray.status, (await stray.text()).includes("agent-card.json")], [404, true]);
  });

  test("the card and auth are both published and enforced", async () => {
    assert.deepEqual(probe.card.skills[0].tags, ["commands"]);
    assert.deepEqual(probe.card.defaultInputModes, ["*/*"]);
    assert.equal(probe.card.securityRequirements.length, 1);
    const stranger = await connect(`${server.url}/probe`, { auth: "wrong" });
    await assert.rejects(stranger.send("Hello"), { code: "UNAUTHENTICATED" });
  });

  test("the extended card differs by caller, and falls back when its function throws", async () => {
    assert.equal((await quirks.getExtendedCard()).name, "For alice");
    const bob = await connect(`${server.url}/hono/quirks`, { auth: "bob-key" });
    assert.equal((await bob.getExtendedCard()).name, "Scripted");
    await logged("no card for bob");
  });
});

describe("a thrown error", () => {
  const SAFE = "The agent failed while working on this task.";
  for (const [command, inLog] of [
    ["fail", "scripted failure, for the log only"],
    ["panic", "Maximum call stack size exceeded"],
    ["throw-cause", "caused by Error: inner secret"],
    ["throw-string", "a bare string"],
    ["throw-null", '"detail":"null"'],
    ["return-string", "run must return nothing or an Outcome"],
    ["bad-part", "must hold one of text, raw, url or data"],
    ["bad-option", "unknown field `mimeType`"],
    ["bad-sleep", "a finite number of milliseconds"],
  ]) {
    test(`${command} fails the task, and only the log says why`, async () => {
      const task = await run(quirks, command);
      assert.deepEqual([stateOf(task), statusText(task)], ["FAILED", SAFE]);
      await logged(inLog);
    });
  }

  test("is shown to the caller when it is a Failure", async () => {
    const task = await run(quirks, "throw-public");
    assert.deepEqual([stateOf(task), statusText(task)], ["FAILED", "No such city"]);
  });

  test("leaves a task in the same object running", async () => {
    const bystander = await start(quirks, "outlive");
    for (const command of ["panic", "fail", "stray-rejection"]) await quirks.send(command);
    assert.equal(stateOf(await quirks.getTask(bystander)), "WORKING");
    await quirks.cancelTask(bystander);
    await logged(`aborted ${bystander}`);
  });

  test("in skillOf refuses the message", async () => {
    await assert.rejects(quirks.send("throw-in-skill-of"), { code: "PERMISSION_DENIED" });
    await logged("no idea which skill");
  });

  test("in reply fails a task, and in resumable means no", async () => {
    assert.equal(stateOf(await run(probe, "panic-in-reply")), "FAILED");
    assert.equal(textOf(await run(quirks, "throw-in-resumable")), "throw-in-resumable");
    await logged("undecided");
  });
});

describe("a turn", () => {
  test("has the caller, the request and the bindings", async () => {
    const request = await run(probe, "request", { acceptedOutputModes: ["text/csv"], metadata: { a: 1 } });
    assert.deepEqual(dataOf(request), ["alice", ["text/csv"], { a: 1 }]);
    assert.equal(dataOf(await run(probe, "env GREETING")), "Hello from a binding");
    assert.deepEqual(dataOf(await run(probe, ["files", new Blob(["é"]), { data: [1] }])), ["é", "[1]"]);
  });

  test("has the history, the context and the referenced tasks", async () => {
    const asked = await run(probe, "ask");
    assert.equal(stateOf(asked), "INPUT_REQUIRED");
    const history = await run(probe, "history", { taskId: asked.id });
    assert.deepEqual(dataOf(history), ["ask", "What should the artifact say?", "history"]);
    const context = await run(probe, "context", { contextId: asked.contextId });
    assert.deepEqual(dataOf(context).map(({ id }) => id), [asked.id]);
    assert.deepEqual(dataOf(await run(probe, "references", { referenceTaskIds: [asked.id] })), [asked.id]);
  });

  test("replies, reports progress, rejects and asks for authorisation", async () => {
    assert.equal(textOf((await probe.send("slow-reply")).message), "at last");
    assert.equal(textOf((await run(quirks, "progress")).history.at(-1)), "Half-way");
    assert.equal(stateOf(await run(probe, "reject")), "REJECTED");
    const paused = await run(probe, "auth");
    assert.equal(stateOf(paused), "AUTH_REQUIRED");
    assert.equal(textOf(await run(probe, "granted", { taskId: paused.id })), "granted");
  });

  test("is resumed and deleted by the application", async () => {
    const { id } = await run(probe, "await-auth");
    const app = (action) => fetch(`${server.url}/app/${action}?agent=probe&caller=alice&task=${id}`);
    assert.equal((await app("resume")).status, 200);
    assert.equal(dataOf(await reaches(probe, id, "COMPLETED")), "approved");
    assert.equal((await app("delete")).status, 200);
    assert.equal((await app("delete")).status, 404);
  });

  test("meets the limits that it was given", async () => {
    const task = await run(await connect(`${server.url}/tight`), "chunks 10 0 20000");
    assert.equal(statusText(task), "The task grew past its limit of 100000 bytes.");
  });
});

describe("artifacts", () => {
  test("are fed from iterables, streams and files", async () => {
    const [iterable, generator, text, bytes, file, replaced] = (await run(quirks, "sources")).artifacts;
    assert.deepEqual([iterable, generator, replaced].map((one) => textOf(one)), ["one two three", "a🙂b", "final"]);
    assert.deepEqual(text.parts, ["é", "🙂"].map((text) => ({ text, mediaType: "text/markdown" })));
    assert.deepEqual([bytes.parts, bytes.description, bytes.metadata], [[{ raw: "aA==" }, { raw: "aQ==" }], "Two bytes", { n: 2 }]);
    assert.deepEqual(file.parts, [{ raw: btoa("a,b"), filename: "table.csv", mediaType: "text/csv" }]);
  });

  test("keep their order when writes are not awaited", async () => {
    const { parts } = (await run(quirks, "unawaited")).artifacts[0];
    assert.deepEqual(parts.map(({ text }) => Number(text)), [...Array(40).keys()]);
  });
});

describe("a cancel", () => {
  test("aborts the signal, ends a sleep and refuses later writes", async () => {
    const id = await start(quirks, "outlive");
    await until(async () => (await quirks.getTask(id)).artifacts);
    await quirks.cancelTask(id);
    for (const event of ["aborted", "sleep: AbortError", "write: AbortError"]) await logged(`${event} ${id}`);
    assert.deepEqual(textOf(await quirks.getTask(id)), "kept");
  });

  for (const [agent, command, what] of [
    [probe, "fetch", "a fetch that has the signal"],
    [quirks, "relay", "a quiet stream that feeds an artifact"],
  ]) {
    test(`closes ${what}`, async (context) => {
      const upstream = createServer().listen(0, "127.0.0.1");
      await once(upstream, "listening");
      context.after(() => upstream.close().closeAllConnections());
      const arrived = once(upstream, "request");
      const id = await start(agent, `${command} http://127.0.0.1:${upstream.address().port}/`);
      const [, response] = await arrived;
      response.write("first");
      if (command === "relay") await until(async () => textOf(await agent.getTask(id)) === "first");
      await Promise.all([once(response, "close"), agent.cancelTask(id)]);
      assert.equal(response.writableEnded, false);
    });
  }
});

describe("delegation", () => {
  const delegate = (remote, content) => ["delegate", { data: remote }, { data: content }];
  const bound = (mount) => ({ url: `https://self${mount}`, service: "SELF", bearerSecret: "BOB_KEY" });

  test("gives the artifacts or the reply, over fetch or a service binding", async () => {
    const fetched = dataOf(await run(quirks, delegate(`${server.url}/open`, "chunks 3 0 1")));
    assert.deepEqual([fetched.text, artifactNames(fetched)], ["012", ["chunks"]]);
    const { contextId } = fetched;
    const replied = dataOf(await run(quirks, delegate(`${server.url}/open`, { parts: ["reply Hi"], contextId })));
    assert.deepEqual([replied.text, replied.taskId, replied.contextId], ["Hi", undefined, contextId]);
    assert.equal(dataOf(await run(quirks, delegate(bound("/probe"), "request"))).artifacts[0].parts[0].data[0], "bob");
  });

  test("passes a question up and a cancel down", async () => {
    const asked = await run(quirks, delegate(bound("/keyed"), "ask"));
    assert.deepEqual([stateOf(asked), statusText(asked)], ["INPUT_REQUIRED", "What should the artifact say?"]);
    assert.equal(dataOf(await run(quirks, "Lisbon", { taskId: asked.id })).text, "Lisbon");

    await quirks.cancelTask((await run(quirks, delegate(bound("/keyed"), "ask"))).id);
    const remote = await connect(`${server.url}/keyed`, { auth: "bob-key" });
    await until(async () => (await remote.listTasks()).tasks.map(stateOf).join() === "CANCELED,COMPLETED");
  });

  for (const [sdk, startAgent] of Object.entries({ JavaScript: startJavaScriptAgent, Python: startPythonAgent })) {
    test(`works with an agent on the official ${sdk} SDK`, async (context) => {
      const { url, stop } = await startAgent();
      context.after(stop);
      const asked = await run(quirks, delegate(url, "ask"));
      assert.equal(stateOf(asked), "INPUT_REQUIRED");
      assert.equal(dataOf(await run(quirks, "Lisbon", { taskId: asked.id })).text, "Lisbon");

      const remote = await connect(url);
      const states = async () => (await remote.listTasks()).tasks.map(stateOf).sort().join();
      const id = await start(quirks, delegate(url, "chunks 1000 100 1"));
      await until(async () => (await remote.listTasks({ includeArtifacts: true })).tasks.some((task) => textOf(task).startsWith("01234")));
      await quirks.cancelTask(id);
      await until(async () => (await states()) === "CANCELED,COMPLETED");
    });
  }

  test("says what went wrong", async () => {
    assert.equal(statusText(await run(quirks, delegate(bound("/keyed"), "reject"))), "Scripted declined: Rejected, as asked.");
    await run(quirks, delegate({ url: "https://self/open", service: "ABSENT" }, "Hi"));
    await logged("Add the service binding ABSENT to wrangler.toml");
    await run(quirks, delegate({ url: "https://self/open", binding: "SELF" }, "Hi"));
    await logged("unknown field `binding`");
  });
});

test("a step gives JSON, rethrows its own error, and can be tried again", async () => {
  const task = await run(quirks, "step-values");
  assert.deepEqual(artifactNames(task), ["report"]);
  assert.deepEqual(dataOf(task), {
    caught: true,
    retried: '{"z":"1970-01-01T00:00:00.000Z","m":1}',
    nested: null,
    repeated: 'two steps of one turn are both named ["flaky"]',
  });
});
