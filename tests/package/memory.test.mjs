import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { connect } from "a2a-edge";
import { append, artifact, card, events, silence, status, task } from "./support/mock-agent.mjs";

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

function fetch(url, init) {
  if (url.endsWith("/missing")) return new Response("No such thing", { status: 404 });
  if (url.endsWith("/silent")) return silence(init);
  if (url.endsWith(":send")) return Response.json(task("COMPLETED"));
  if (url.endsWith(":subscribe")) return events([task("WORKING")], { staysOpen: true });
  return events([task("WORKING"), append(artifact("a", "x".repeat(500))), status("COMPLETED")]);
}

/** Makes five calls, one for each way that a call can end, on a connection that is then dropped. */
async function fiveCalls() {
  const agent = await connect(card(), { fetch });
  await agent.send("x".repeat(500));
  await Array.fromAsync(agent.stream("go"));
  await assert.rejects(agent.getTask("missing"), { status: 404 });
  const updates = agent.subscribe("t");
  await updates.next();
  await updates.return();
  const abort = new AbortController();
  const silent = agent.getTask("silent", abort);
  await setImmediate();
  abort.abort();
  await assert.rejects(silent, { name: "AbortError" });
}

async function call(times) {
  for (let made = 0; made < times; made += 5) {
    await fiveCalls();
    if (made % 250 === 0) collect();
  }
}

test("wasm memory stays flat over 10,000 calls, with nothing freed by hand", async (t) => {
  const instantiate = t.mock.method(WebAssembly, "instantiate");
  await call(1000);
  const loaded = await Promise.all(instantiate.mock.calls.map(({ result }) => result));
  const { memory } = loaded.find(({ instance }) => instance?.exports.__wbindgen_externrefs).instance.exports;
  const warm = memory.buffer.byteLength;
  await call(10_000);
  assert.equal(memory.buffer.byteLength, warm);
  t.diagnostic(`${warm} bytes`);
});
