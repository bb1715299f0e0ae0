import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { startWorkerd } from "../support/workerd.mjs";

/** A Worker with empty storage, for the length of the test `t`. */
export async function workerFor(t, worker, options) {
  const server = await startWorkerd(worker, options);
  t.after(() => server.stop());
  return server;
}

/** An HTTP server on a free 127.0.0.1 port, for the length of the test `t`. */
export async function listen(t, handler) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return server.address().port;
}

export async function eventually(check, seconds = 60) {
  for (const deadline = Date.now() + seconds * 1000; ; await sleep(50)) {
    const result = await check();
    if (result) return result;
    assert.ok(Date.now() < deadline, `not within ${seconds} s: ${check}`);
  }
}

export const stateOf = (task) => task.status.state.replace("TASK_STATE_", "");
export const textOf = (holder) => holder.parts.map((part) => part.text ?? "").join("");
export const chunkText = (count, bytes) =>
  Array.from({ length: count }, (_, index) => String(index).padEnd(bytes)).join("");

export const message = (text, fields = {}, configuration = {}) => ({
  message: { messageId: randomUUID(), role: "ROLE_USER", parts: [{ text }], ...fields },
  configuration,
});

/** Plain HTTP+JSON, with no retries to hide what the server does. */
export function peer(server, mount, caller) {
  const headers = { "Content-Type": "application/json", ...(caller && { Authorization: `Bearer ${caller}-key` }) };
  const request = (path, body, options) =>
    fetch(`${server.url}${mount}/a2a/${path}`, {
      method: body ? "POST" : "GET",
      body: JSON.stringify(body),
      headers,
      ...options,
    });
  const call = async (path, body) => {
    const response = await request(path, body);
    assert.ok(response.ok, `${path}: ${response.ok || (await response.text())}`);
    return response.json();
  };
  const agent = {
    request,
    call,
    send: async (...content) => (await call("message:send", message(...content))).task,
    start: (text, fields, configuration) => agent.send(text, fields, { ...configuration, returnImmediately: true }),
    get: ({ id }) => call(`tasks/${id}`),
    cancel: ({ id }) => call(`tasks/${id}:cancel`, {}),
    stream: async (...content) => events(await request("message:stream", message(...content))),
    async settled(task) {
      await eventually(async () => {
        const { status } = await call(`tasks/${task.id}?historyLength=0`);
        return !/SUBMITTED|WORKING/.test(status.state);
      });
      return agent.get(task);
    },
    async refused(path, body, status, cause) {
      const response = await request(path, body);
      assert.match((await response.json()).error?.message ?? "no error", cause);
      assert.equal(response.status, status);
      return response;
    },
  };
  return agent;
}

async function* events(response) {
  if (!/event-stream/.test(response.headers.get("Content-Type"))) assert.fail(`No stream: ${response.status} ${await response.text()}`);
  for await (const line of createInterface({ input: Readable.fromWeb(response.body) })) {
    if (line.startsWith("data: ")) yield JSON.parse(line.slice(6));
  }
}

/** Reads a stream in the background. `ended` resolves to whether it was cut. */
export async function watch(stream) {
  const seen = { task: (await stream.next()).value.task, chunks: [] };
  seen.ended = (async () => {
    for await (const { artifactUpdate } of stream) {
      if (artifactUpdate) seen.chunks.push(textOf(artifactUpdate.artifact));
    }
  })().then(() => false, () => true);
  return seen;
}
