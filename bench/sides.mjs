// The three servers, and one JSON-RPC caller for them all.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { Agent, request } from "node:http";
import { startMetered } from "../tests/support/meter.mjs";
import { startWorkerd } from "../tests/support/workerd.mjs";

export const SIDES = { peer: "peer", rust: "scripted", typescript: "scripted-ts" };

const agent = new Agent({ keepAlive: true });

/** `measure(server)` for each side in turn, on a new workerd with empty storage. */
export async function eachSide(measure, { metered = false } = {}) {
  const results = {};
  for (const side of Object.keys(SIDES)) results[side] = await onSide(side, measure, { metered });
  return results;
}

/** `measure(servers)` with every side running, each on a new workerd with empty storage. */
export async function allSides(measure, servers = {}) {
  const side = Object.keys(SIDES).find((side) => !servers[side]);
  return side ? onSide(side, (server) => allSides(measure, { ...servers, [side]: server })) : measure(servers);
}

export async function onSide(side, measure, { metered, prepare } = {}) {
  const server = await (metered ? startMetered : startWorkerd)(SIDES[side], { prepare });
  try {
    return await measure(server, side);
  } finally {
    await server.stop();
  }
}

/** Gives each piece of the body with the time at which it came. */
function post(server, mount, method, params) {
  const headers = { "Content-Type": "application/json", "A2A-Version": "1.0", Authorization: "Bearer alice-key" };
  return new Promise((resolve, reject) => {
    const outgoing = request(`${server.url}${mount}/a2a`, { method: "POST", headers, agent }, (response) => {
      const pieces = [];
      response.setEncoding("utf8").on("data", (text) => pieces.push({ text, at: Date.now() }));
      response.on("end", () => resolve(pieces)).on("error", reject);
    });
    outgoing.on("error", reject).end(JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }));
  });
}

export const message = (text) => ({ message: { messageId: randomUUID(), role: "ROLE_USER", parts: [{ text }] } });

export async function call(server, method, params, mount = "/keyed") {
  const pieces = await post(server, mount, method, params);
  const { result, error } = JSON.parse(pieces.map(({ text }) => text).join(""));
  assert.equal(error, undefined);
  return result;
}

export async function send(server, text, mount) {
  const { task } = await call(server, "SendMessage", message(text), mount);
  assert.deepEqual([task.status.state, task.artifacts[0].parts[0].text], ["TASK_STATE_COMPLETED", text]);
  return task;
}

/** The chunks of a stream that must complete, and the milliseconds that it took without parsing. */
export async function stream(server, method, params, mount = "/keyed") {
  const started = performance.now();
  const pieces = await post(server, mount, method, params);
  const millis = performance.now() - started;
  const chunks = [];
  let [unread, last] = [""];
  for (const { text, at } of pieces) {
    const blocks = (unread + text).split("\n\n");
    unread = blocks.pop();
    for (const block of blocks.filter((block) => block.startsWith("data: "))) {
      last = JSON.parse(block.slice(6)).result;
      const artifact = last.artifactUpdate?.artifact ?? last.task?.artifacts?.[0];
      for (const { text } of artifact?.parts ?? []) chunks.push({ text, at });
    }
  }
  assert.equal(last.statusUpdate.status.state, "TASK_STATE_COMPLETED");
  return { chunks, millis };
}

export function assertChunks(chunks, count) {
  assert.equal(chunks.length, count);
  assert.ok(chunks.every(({ text }, index) => text === String(index).padEnd(20)));
}

/** The milliseconds for `count` chunks of 20 bytes. */
export async function streamChunks(server, count, delay = 0) {
  const { chunks, millis } = await stream(server, "SendStreamingMessage", message(`chunks ${count} ${delay} 20`));
  assertChunks(chunks, count);
  return millis;
}

/** Runs `work` `total` times over 16 connections, and gives the rate a second. */
export async function load(total, work) {
  const started = performance.now();
  let left = total;
  const connection = async () => {
    while (left-- > 0) await work();
  };
  await Promise.all(Array.from({ length: 16 }, connection));
  return (total * 1000) / (performance.now() - started);
}
