// WebAssembly's memory never shrinks, so its size after a load is the most that the load took.
import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { describe, test } from "node:test";
import { startMetered } from "../support/meter.mjs";
import { eventually, message, peer, stateOf, textOf } from "./peer.mjs";

const BUDGET = 80;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const quietly = { historyLength: 0, returnImmediately: true };
const large = (command) => message(`${command} ${"x".repeat(8_000_000)}`, {}, quietly);
const withParts = (parts, fields) => message("", { parts: [{ text: "hold 20000" }, ...parts], ...fields }, quietly);

const SHAPES = {
  "nested objects": withParts([{ data: Array(49_000).fill({ a: { b: { c: 0 } } }) }]),
  rows: withParts([{ data: Array(66_000).fill({ x: 1, y: 2 }) }]),
  "nested arrays": withParts([{ data: Array(39_000).fill([[[[0]]]]) }]),
  parts: withParts(Array(83_000).fill({ text: "" })),
  "parts with metadata": withParts(Array(33_000).fill({ text: "", metadata: { a: 0 } })),
  metadata: withParts([], { metadata: Object.fromEntries(times(70_000, (index) => [`k${index}`, {}])) }),
  "an unknown member": withParts([], { unknown: Array(49_000).fill({ a: { b: { c: 0 } } }) }),
};

/** Reads a response to its end, and gives its size. A refusal must say when to come back. */
async function drained(response) {
  let bytes = 0;
  for await (const piece of response.body) bytes += piece.length;
  if (!response.ok) assert.ok([429, 503].includes(response.status) && response.headers.has("Retry-After"), `HTTP ${response.status}`);
  return bytes;
}

function translatedReads(server, { id }) {
  const post = (path, type, body) =>
    fetch(`${server.url}/edge/a2a${path}`, { method: "POST", headers: { "Content-Type": type, Authorization: "Bearer alice-key" }, body });
  const old = (method) => post("", "application/json", JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: { id } }));
  const frame = Buffer.concat([Uint8Array.of(0, 0, 0, 0, id.length + 2, 0x12, id.length), Buffer.from(id)]);
  return {
    get: () => old("tasks/get"),
    subscribe: () => old("tasks/resubscribe"),
    grpc: () => post("/lf.a2a.v1.A2AService/GetTask", "application/grpc-web+proto", frame),
  };
}

for (const worker of ["scripted", "scripted-ts"]) {
  describe(worker, () => {
    async function start(t) {
      const server = await startMetered(worker);
      t.after(() => server.stop());
      const within = async (mebibytes, what = "") => {
        const taken = (await server.read()).wasmBytes / 2 ** 20;
        t.diagnostic(`${taken.toFixed(1)} MiB ${what}`);
        assert.ok(taken <= mebibytes, `${taken} MiB ${what}`);
      };
      const [alice, bob] = ["alice", "bob"].map((caller) => peer(server, "/edge", caller));
      const paused = async (command) => {
        const task = await alice.start(command);
        await eventually(async () => (await alice.call("tasks?status=TASK_STATE_INPUT_REQUIRED&historyLength=0")).totalSize);
        return task;
      };
      return { server, within, alice, bob, paused };
    }

    test("a message of a megabyte takes at most 16 MiB, whatever its shape", async (t) => {
      for (const [shape, params] of Object.entries(SHAPES)) {
        const { alice, within } = await start(t);
        assert.equal(stateOf((await alice.call("message:send", params)).task), "WORKING");
        await within(16, shape);
      }
    });

    test("32 slow readers of 300,000 chunks take at most 16 MiB", async (t) => {
      const { alice, within, paused } = await start(t);
      const { id } = await paused("flood 300000 4");
      const held = await Promise.all(times(32, () => alice.request(`tasks/${id}`)));
      assert.equal((await held.pop().json()).artifacts[0].parts.length, 300_000);
      await within(16);
      await Promise.all(held.map(({ body }) => body.cancel()));
    });

    test("history() does not load the artifacts", async (t) => {
      const { alice, within, paused } = await start(t);
      const { id } = await paused("flood 100 200000");
      assert.equal(textOf((await alice.send("history", { taskId: id })).artifacts[1]), "3");
      await within(8);
    });

    test("a reply past the task limit is refused", async (t) => {
      const { alice, within } = await start(t);
      assert.match(textOf((await alice.send("long-reply 40000000")).status.message), /past its limit of 33554432/);
      // A Rust agent's own string is in this memory.
      await within(worker === "scripted" ? 48 : 8);
    });

    test("large messages and translated reads, all at once, keep to the budget", async (t) => {
      const { server, alice, bob, within, paused } = await start(t);
      const reads = translatedReads(server, await paused("flood 60 250000"));
      for (const [name, read] of Object.entries(reads)) {
        if (name === "subscribe") await (await read()).body.cancel();
        else assert.ok((await drained(await read())) > 15e6, name);
      }
      const send = (index) => [alice, bob][index % 2].request("message:send", large("hold 60000"));
      const sends = times(16, (index) => send(index).then(async (response) => (await drained(response), response.ok)));
      const reading = times(8, (index) => (index % 2 ? reads.get : reads.grpc)().then(drained));
      const shapes = Object.values(SHAPES).map((params) => bob.request("message:send", params).then(drained));
      assert.equal(stateOf(await bob.send("small")), "COMPLETED");
      await Promise.all([...sends, ...reading, ...shapes]);
      await within(BUDGET);
    });

    test("of sixteen large messages at once, some run and the rest are told to wait", async (t) => {
      const { alice, within } = await start(t);
      const responses = await Promise.all(times(16, () => alice.request("message:send", large("hold 60000"))));
      await Promise.all(responses.map(drained));
      const taken = responses.filter(({ ok }) => ok).length;
      assert.ok(taken >= 1 && taken <= 2, `${taken} were taken`);
      await within(BUDGET);
    });

    test("uploads that break off give their memory back", async (t) => {
      const { server, alice } = await start(t);
      for (let upload = 0; upload < 3; upload++) {
        const headers = { "Content-Type": "application/json", "Content-Length": 8e6, Authorization: "Bearer alice-key" };
        const sending = request(`${server.url}/edge/a2a/message:send`, { method: "POST", headers });
        await new Promise((resolve) => sending.write(" ".repeat(4e6), resolve));
        await alice.call("tasks");
        await once(sending.destroy(), "error");
      }
      assert.equal(stateOf((await alice.call("message:send", large("hold 5000"))).task), "WORKING");
    });
  });
}
