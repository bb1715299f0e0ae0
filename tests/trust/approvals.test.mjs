// A task pauses with a link, and the application's route resumes it.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { bearer, events, eventually, findings, message, resultOf, startAgents } from "./support.mjs";

const settings = { APPROVAL_SECRET: "0123456789abcdef0123456789abcdef" };
const agents = await startAgents(settings);
after(() => agents.stop());

const bob = agents.at("tenants", bearer("bob-key"));
const nobody = agents.at("approving");
const handleIn = ({ status }) => new URL(status.message.parts[0].text, agents.url).searchParams.get("handle");
const stateOf = async (caller, { id }) => resultOf(await caller.call("GetTask", { id })).status.state;

async function follow(handle, agent = "trust-tenants") {
  const response = await fetch(`${agents.url}/approve?${new URLSearchParams({ agent, handle })}`);
  return `${response.status} ${await response.text()}`;
}

test("the link resumes the task on its open stream, with the standing of its message", async () => {
  const traceparent = `00-${"a".repeat(32)}-${"b".repeat(16)}-01`;
  const traced = agents.at("tenants", { ...bearer("alice-key"), traceparent });
  const stream = await traced.open("SendStreamingMessage", { ...message("approve 60000"), tenant: "globex" });
  const states = [];
  let seen;
  for await (const { result } of events(stream)) {
    const { statusUpdate, artifactUpdate } = result;
    seen ??= artifactUpdate?.artifact.parts[0].data;
    if (statusUpdate) states.push(statusUpdate.status.state.replace("TASK_STATE_", ""));
    if (statusUpdate?.status.state === "TASK_STATE_AUTH_REQUIRED") {
      assert.equal(await follow(handleIn(statusUpdate)), `200 ["alice","globex","${statusUpdate.taskId}"]`);
    }
  }
  assert.deepEqual(states, ["WORKING", "AUTH_REQUIRED", "WORKING", "COMPLETED"]);
  assert.deepEqual([seen.resumedWith, seen.name, seen.tenant, seen.traceparent], ["granted", "alice", "globex", traceparent]);
});

test("a link works once, even when it is followed many times at once after a restart", async () => {
  const task = await nobody.task("approve 60000");
  await agents.restart();
  const answers = await Promise.all(Array.from({ length: 6 }, () => follow(handleIn(task), "trust-approving")));
  assert.deepEqual(answers.sort().slice(1), Array(5).fill("400 This link has been used, or its task no longer waits for it"));
  assert.match(answers[0], /^200/);
  await eventually(async () => (await stateOf(nobody, task)) === "TASK_STATE_COMPLETED");
  assert.equal(findings(resultOf(await nobody.call("GetTask", { id: task.id }))).resumedWith, "granted");
});

test("a link is for one pause: not for a later one, nor after a cancel", async () => {
  const first = await bob.task("approve 60000");
  const second = await bob.task("approve 60000", { taskId: first.id });
  assert.match(await follow(handleIn(first)), /^400 .*no longer waits/);
  assert.equal(await stateOf(bob, first), "TASK_STATE_AUTH_REQUIRED");
  await bob.call("CancelTask", { id: first.id });
  assert.match(await follow(handleIn(second)), /^400 .*no longer waits/);
});

test("an expired, altered or misdirected link is refused, and a link shows nothing of its task", async () => {
  assert.equal(await follow(handleIn(await bob.task("approve 0"))), "403 This link has expired");
  const task = await bob.task("approve 60000");
  const bytes = Buffer.from(handleIn(task), "base64url");
  assert.doesNotMatch(bytes.toString("latin1"), new RegExp(`${task.id}|acme|"bob"`));
  const flipped = [0, 30, bytes.length - 1].map((at) => Buffer.from(bytes.map((byte, index) => byte ^ (index === at))));
  for (const forged of [...flipped, bytes.subarray(0, 30), Buffer.alloc(0)]) {
    assert.match(await follow(forged.toString("base64url")), /^403 .*not one that the agent gave/);
  }
  assert.match(await follow(handleIn(task), "trust-approving"), /^403 .*not one that the agent gave/);
  assert.match(await follow(handleIn(task)), /^200/);
});

test("a missing or short secret fails the task and says what to set, and a new one voids old links", async () => {
  const task = await bob.task("approve 60000");
  for (const [APPROVAL_SECRET, advice] of [["", /wrangler secret put APPROVAL_SECRET/], ["short", /32 random characters/]]) {
    await agents.deploy({ APPROVAL_SECRET });
    const { status } = await bob.task("approve 60000");
    assert.equal(status.state, "TASK_STATE_FAILED");
    assert.match(status.message.parts[0].text, advice);
  }
  await agents.deploy({ APPROVAL_SECRET: settings.APPROVAL_SECRET.toUpperCase() });
  assert.match(await follow(handleIn(task)), /^403/);
});
