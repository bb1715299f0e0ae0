// One JSON-RPC caller for every A2A server. It checks each answer.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { Agent, request } from "node:http";
import { millisecondsOf } from "./report.mjs";

const CHUNK_BYTES = 20;
// workerd closes a connection that is idle for five seconds, and a request could cross with that.
const agent = new Agent({ keepAlive: true, timeout: 2000 });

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

const joined = (pieces) => pieces.map(({ text }) => text).join("");

export const message = (text) => ({ message: { messageId: randomUUID(), role: "ROLE_USER", parts: [{ text }] } });

export async function call(server, method, params, mount = "/keyed") {
  const { result, error } = JSON.parse(joined(await post(server, mount, method, params)));
  assert.equal(error, undefined);
  return result;
}

export function assertEcho({ status, artifacts }) {
  assert.deepEqual([status.state, artifacts[0].parts[0].text], ["TASK_STATE_COMPLETED", "hello"]);
}

/** A small blocking send. */
export async function send(server, mount) {
  const { task } = await call(server, "SendMessage", message("hello"), mount);
  assertEcho(task);
  return task;
}

/** The pieces of text of a stream that must complete, its bytes, and the milliseconds that it took without parsing. */
export async function stream(server, method, params, mount = "/keyed") {
  const started = performance.now();
  const body = await post(server, mount, method, params);
  const millis = performance.now() - started;
  const pieces = [];
  let [unread, last] = [""];
  for (const { text, at } of body) {
    const lines = (unread + text).split("\n");
    unread = lines.pop();
    for (const line of lines.filter((line) => line.startsWith("data: "))) {
      last = JSON.parse(line.slice(6)).result;
      const { parts = [] } = last.artifactUpdate?.artifact ?? last.task?.artifacts?.[0] ?? {};
      // `say` ends by sending its whole text again.
      if (parts.length > 0 && pieces.length > 0 && !last.artifactUpdate.append) assert.equal(joined(parts), joined(pieces));
      else for (const { text } of parts) pieces.push({ text, at });
    }
  }
  assert.equal(last.statusUpdate.status.state, "TASK_STATE_COMPLETED");
  return { pieces, millis, bytes: Buffer.byteLength(joined(body)) };
}

/** Checks the answer to `chunks`. */
export function assertChunks(pieces, count) {
  assert.equal(joined(pieces), Array.from({ length: count }, (_, index) => String(index).padEnd(CHUNK_BYTES)).join(""));
}

/** `count` chunks, each written as a part of an artifact. */
export async function streamChunks(server, count, { delay = 0, mount } = {}) {
  const streamed = await stream(server, "SendStreamingMessage", message(`chunks ${count} ${delay} ${CHUNK_BYTES}`), mount);
  assertChunks(streamed.pieces, count);
  return streamed;
}

/** Checks the answer to `stamps`, in which a piece may be several chunks, and gives the delay of each chunk. */
export function delaysOf(pieces, count) {
  const chunks = pieces.flatMap(({ text, at }) => Array.from(text.matchAll(/(\d{13}) ([\d ]{6})/gy), (match) => ({ match, at })));
  assert.equal(joined(pieces).length, count * CHUNK_BYTES);
  assert.deepEqual(chunks.map(({ match }) => Number(match[2])), [...Array(count).keys()]);
  return chunks.map(({ match, at }) => at - Number(match[1]));
}

/** `count` chunks, which our agents write through `say`. */
export async function streamStamps(server, count, { delay = 0, mount = "/probe" } = {}) {
  const streamed = await stream(server, "SendStreamingMessage", message(`stamps ${count} ${delay}`), mount);
  return { ...streamed, delays: delaysOf(streamed.pieces, count) };
}

/** Runs `work` `total` times over 16 connections, and gives the rate a second. */
export async function load(total, work) {
  let left = total;
  const connection = async () => {
    while (left-- > 0) await work();
  };
  return (total * 1000) / (await millisecondsOf(() => Promise.all(Array.from({ length: 16 }, connection))));
}
