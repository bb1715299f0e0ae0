// What the client waits for, what it refuses, and what its errors say.
import assert from "node:assert/strict";
import { test } from "node:test";
import { A2AError, connect, textOf } from "a2a-edge";
import { closedUrl, serve } from "./support/http.mjs";
import { append, artifact, card, events, mockAgent, status, task } from "./support/mock-agent.mjs";

const done = task("COMPLETED", { artifacts: [artifact("a", "Do not pay.")] });
const busy = (status, wait) => Response.json({}, { status, headers: wait ? { "Retry-After": wait } : {} });
const down = () => Promise.reject(new Error("down"));
const hurry = (notice) => notice.retryNow?.();
const lastTask = async (updates) => (await Array.fromAsync(updates)).at(-1).task;

/** A stream that sends `text` for as long as it is read. */
function endless(start, text) {
  const [head, piece] = [start, text].map((part) => new TextEncoder().encode(part));
  const body = new ReadableStream({ start: (sink) => sink.enqueue(head), pull: (sink) => sink.enqueue(piece) });
  return new Response(body, { headers: { "Content-Type": "text/event-stream" } });
}

test("a gap is filled after a failed GetTask, or is an error", async () => {
  const gap = () => [events([task("WORKING"), append(artifact("a", "Do "))]), events([append(artifact("a", "pay.")), status("COMPLETED")]), busy(503)];
  const { agent } = await mockAgent([...gap(), Response.json(done.task), ...gap()], { onNotice: hurry });
  assert.equal(textOf(await lastTask(agent.stream("go"))), "Do not pay.");
  await assert.rejects(lastTask(agent.stream("go", { retries: 0 })), { code: "UNAVAILABLE" });
});

test("Retry-After is waited for, and is on the error in either form", async () => {
  const inAnHour = new Date(Date.now() + 3_600_000).toUTCString();
  const { agent, requests } = await mockAgent([busy(429, "60"), busy(503, inAnHour), events([task("WORKING")]), busy(429, "60")]);
  const error = await agent.getTask("t").catch((thrown) => thrown);
  assert.equal(A2AError.fromJSON(JSON.parse(JSON.stringify(error))).retryAfterMs, 60_000);
  await assert.rejects(agent.getTask("t"), ({ retryAfterMs }) => retryAfterMs > 3_000_000 && retryAfterMs <= 3_600_000);

  const stop = new AbortController();
  const onNotice = (notice) => (hurry(notice), setTimeout(() => stop.abort(notice.delayMs), 100));
  await assert.rejects(lastTask(agent.stream("go", { signal: stop.signal, onNotice })), (delayMs) => delayMs >= 60_000);
  assert.equal(requests.length, 4);
});

test("one call can try for ever, at once when it is told to, and hears its own notices", async () => {
  const [own, shared] = [[], []];
  // Unhurried, these would take a quarter of an hour.
  const failures = Array(100).fill(down);
  const { agent } = await mockAgent([events([task("WORKING")]), ...failures, events([done])], { onNotice: ({ type }) => shared.push(type) });
  const onNotice = (notice) => (own.push(notice.type), queueMicrotask(() => hurry(notice)));
  assert.equal(textOf(await lastTask(agent.stream("go", { retries: Infinity, onNotice }))), "Do not pay.");
  assert.deepEqual(own, [...failures.map(() => "retrying"), "reconnected"]);
  assert.deepEqual(shared, own);
});

test("an endless line and endless events are refused at 40 MiB, or at the options' limits", async () => {
  const line = (event) => `data: ${JSON.stringify(event)}\n\n`;
  const text = "x".repeat(1 << 16);
  for (const [options, limit] of [[{}, 40 << 20], [{ replyLimitBytes: 1e6, taskLimitBytes: 1e6 }, 1e6]]) {
    const { agent } = await mockAgent([endless("data: ", text), endless(line(task("WORKING")), line(append(artifact("a", text))))], options);
    await assert.rejects(lastTask(agent.stream("go")), { code: "TOO_LARGE", message: `An event is larger than ${limit} bytes` });
    await assert.rejects(lastTask(agent.stream("go")), { code: "TOO_LARGE", message: `The task is larger than ${limit} bytes` });
  }
});

test("a stopped server, a wrong path and a web page are told apart", async (t) => {
  const url = await closedUrl();
  const stopped = { code: "NETWORK", message: /The server is not running/ };
  await assert.rejects(connect(url), stopped);
  const agent = await connect(card({ supportedInterfaces: [{ url, protocolBinding: "JSONRPC" }] }));
  await assert.rejects(agent.send("Hi"), stopped);
  await assert.rejects(connect((await serve(t, () => undefined)).url), { code: "DISCOVERY", message: /path is probably wrong/ });
  await assert.rejects(connect((await serve(t, () => ({ json: "<html>" }))).url), { code: "DISCOVERY", message: /probably a web page/ });
});
