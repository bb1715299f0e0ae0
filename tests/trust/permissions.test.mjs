// Scopes of skills, extended cards and extensions.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { apiKey, assertRefused, eventually, findings, message, resultOf, startAgents } from "./support.mjs";

const agents = await startAgents();
after(() => agents.stop());

const using = (skill) => ({ metadata: { skill } });
const [OPTIONAL, REQUIRED] = ["urn:test:optional:v1", "urn:test:required:v1"];

test("a skill's scope is published, and needed by the messages that use it", async () => {
  const [alice, bob] = ["alice", "bob"].map((name) => agents.at("header", apiKey(name)));
  const needs = (await bob.card()).skills.map((skill) => skill.securityRequirements);
  assert.deepEqual(needs, [undefined, [{ schemes: { apiKey: { list: ["book"] } } }]]);
  assert.deepEqual((await alice.whoami(using("book"))).scopes, ["book", "audit"]);

  const { id } = await bob.task("ask", using("chat"));
  for (const [operation, more] of [["SendMessage"], ["SendStreamingMessage"], ["SendMessage", { taskId: id }]]) {
    const reply = await bob.call(operation, message("hi", { ...using("book"), ...more }));
    assertRefused(reply, 403, /This skill needs a scope that you lack: book$/);
  }
  const { tasks } = resultOf(await bob.call("ListTasks"));
  assert.deepEqual(tasks.map((task) => task.status.state), ["TASK_STATE_INPUT_REQUIRED"]);
});

test("where nothing tells the skills apart, a message needs the scopes of all, and the card says so", async () => {
  const needs = (await agents.at("unsorted").card()).skills.map((skill) => skill.securityRequirements);
  assert.deepEqual(needs, Array(2).fill([{ schemes: { apiKey: { list: ["book"] } } }]));
  assertRefused(await agents.at("unsorted", apiKey("bob")).send("hi", using("chat")), 403, /lack: book$/);
  assert.equal((await agents.at("unsorted", apiKey("alice")).whoami()).name, "alice");
});

test("a scoped skill at an agent with no authentication is the operator's mistake", async () => {
  assertRefused(await agents.at("approving", {}, "HTTP+JSON").send("hi", using("book")), 500, /add a way to authenticate/);
});

test("an anonymous caller is asked to sign in, for a scoped skill and for the extended card", async () => {
  const nobody = agents.at("optional");
  for (const reply of [await nobody.send("hi", using("book")), await nobody.call("GetExtendedAgentCard")]) {
    assertRefused(reply, 401, /Send a key in the header X-API-Key$/);
    assert.match(reply.headers.get("www-authenticate"), /^ApiKey/);
  }
});

test("the extended card differs by caller, and its skills are only for those who are shown them", async () => {
  const [alice, bob] = ["alice", "bob"].map((name) => agents.at("optional", apiKey(name), "HTTP+JSON"));
  assert.equal((await bob.card()).capabilities.extendedAgentCard, true);
  const skills = async (caller) => {
    const reply = await caller.call("GetExtendedAgentCard");
    assert.equal(reply.headers.get("cache-control"), "no-store");
    return resultOf(reply).skills.map((skill) => skill.id);
  };
  assert.deepEqual([await skills(alice), await skills(bob)], [["chat", "book", "audit"], ["chat", "book"]]);

  const audit = { ...using("audit"), parts: [{ text: "a,b", mediaType: "text/csv" }] };
  assert.equal((await alice.task("", audit)).status.state, "TASK_STATE_COMPLETED");
  assertRefused(await bob.send("", audit), 403, /^You have no skill "audit"/);
  assertRefused(await bob.send("hi", using("invented")), 403, /^You have no skill "invented"/);
  assert.equal((await agents.at("limited").call("GetExtendedAgentCard")).reason, "UNSUPPORTED_OPERATION");
});

for (const binding of ["JSONRPC", "HTTP+JSON"]) {
  const asking = (list) => agents.at("extensions", list ? { "A2A-Extensions": list } : {}, binding);

  test(`extensions are activated by header, echoed, and given to the agent: ${binding}`, async () => {
    const declared = (await asking().card()).capabilities.extensions.filter(({ uri }) => uri.startsWith("urn:test"));
    assert.deepEqual(declared.map((it) => [it.uri, it.required]), [[OPTIONAL, undefined], [REQUIRED, true]]);
    const all = asking(`urn:test:unknown, ${REQUIRED},${OPTIONAL} ,${REQUIRED}`);
    assert.deepEqual((await all.whoami()).extensions, [OPTIONAL, REQUIRED]);
    assert.deepEqual((await asking(`${REQUIRED},urn:test:optional:v2`).whoami()).extensions, [REQUIRED]);
    for (const request of [["SendStreamingMessage", message("hi")], ["ListTasks"], ["GetTask", { id: "missing" }]]) {
      assert.equal((await all.call(...request)).headers.get("a2a-extensions"), `${OPTIONAL}, ${REQUIRED}`);
    }
  });

  test(`a required extension is enforced: ${binding}`, async () => {
    for (const list of [undefined, OPTIONAL, "urn:test:required:v2", `${REQUIRED}0`]) {
      for (const reply of [await asking(list).send("hi"), await asking(list).call("ListTasks")]) {
        assert.equal(reply.reason, "EXTENSION_SUPPORT_REQUIRED");
        assert.match(reply.message, /Send A2A-Extensions: urn:test:required:v1$/);
      }
    }
    assert.equal((await asking().call("GetExtendedAgentCard")).status, 200);
  });
}

test("each message has its own standing, which outlasts a crash", async () => {
  const active = { "A2A-Extensions": OPTIONAL };
  const [first, second] = [active, {}].map((headers) => agents.at("signed", { ...apiKey("alice"), ...headers }));
  const paused = await first.task("ask");
  assert.deepEqual((await second.whoami({ taskId: paused.id })).extensions, []);

  const { id } = await first.task("whoami-later", {}, { configuration: { returnImmediately: true } });
  await agents.restart();
  const task = await eventually(async () => {
    const task = resultOf(await second.call("GetTask", { id }));
    return task.status.state === "TASK_STATE_COMPLETED" && task;
  });
  const { name, scopes, extensions } = findings(task);
  assert.deepEqual([name, scopes, extensions], ["alice", ["book", "audit"], [OPTIONAL]]);
  assert.doesNotMatch(JSON.stringify(task.history), /audit|standing/);
});
