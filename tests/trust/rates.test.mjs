import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { apiKey, assertRefused, resultOf, startAgents } from "./support.mjs";

const agents = await startAgents();
after(() => agents.stop());

const burst = (count, call) => Promise.all(Array.from({ length: count }, call));
const passed = (replies) => replies.filter((reply) => reply.status !== 429);
const from = (address) => agents.at("limited", { "CF-Connecting-IP": address });

test("a caller's limits are exact across their shards, are theirs alone, and outlast a restart", async () => {
  const alice = agents.at("limited", apiKey("alice"));
  const sent = passed(await burst(12, () => alice.send("hi")));
  assert.equal(sent.length, 3);

  await agents.restart();
  const refused = await agents.at("limited", apiKey("alice"), "HTTP+JSON").send("hi");
  assertRefused(refused, 429, /limit of 3 messages in 3600 seconds/);
  const wait = Number(refused.headers.get("retry-after"));
  assert.ok(wait > 900 && wait <= 1200, `Retry-After: ${wait}`);

  // Refused messages counted for nothing, so seven of her ten calls are left.
  const lists = passed(await burst(12, () => alice.call("ListTasks")));
  assert.deepEqual(lists.map((reply) => resultOf(reply).totalSize), Array(7).fill(3));
  assert.equal((await agents.at("limited", apiKey("bob")).whoami()).name, "bob");
});

test("deleting a caller's last task does not clear their count", async () => {
  const bob = agents.at("limited", apiKey("bob"));
  await burst(3, () => bob.send("hi"));
  for (const { id } of resultOf(await bob.call("ListTasks")).tasks) {
    assert.ok((await fetch(`${agents.url}/app/delete?agent=trust-limited&caller=bob&task=${id}`)).ok);
  }
  await agents.restart();
  assertRefused(await bob.send("hi"), 429, /3 messages/);
});

test("anonymous callers are counted by address, and IPv6 by network", async () => {
  assert.equal(passed(await burst(6, (_, index) => from(`2001:db8::${index + 1}`).send("hi"))).length, 3);
  assert.equal(passed(await burst(6, () => from("192.0.2.1").send("hi"))).length, 3);
  assert.equal(passed(await burst(6, () => from("192.0.2.2").send("hi"))).length, 3);
});

test("after Retry-After, the call goes through", async () => {
  const brisk = agents.at("brisk");
  const refused = (await burst(10, () => brisk.call("ListTasks"))).findLast((reply) => reply.status === 429);
  await setTimeout(refused.headers.get("retry-after") * 1000 + 10);
  assert.equal((await brisk.call("ListTasks")).status, 200);
});
