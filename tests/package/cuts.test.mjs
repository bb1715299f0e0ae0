import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, textOf, textPieces } from "a2a-edge";
import { startPythonAgent } from "../interop/peers.mjs";
import { startWorkerd } from "../support/workerd.mjs";
import { seededRandom, startCuttingProxy } from "./support/cutting-proxy.mjs";
import { chunksText } from "./support/mock-agent.mjs";

const RUNS = 200;
const AT_ONCE = 20;
const COMMAND = "chunks 20 25 100";
const TEXT = chunksText(20, 100);
/** No stream of that command is shorter, so a first cut always lands. */
const SHORTEST_STREAM = 4000;
const SHORTEST_REQUEST = 350;

/** Calls `work` with each seed, and a binding that alternates. */
async function eachRun(work) {
  const seeds = Array.from({ length: RUNS }, (_, seed) => seed).values();
  const lane = async () => {
    for (const seed of seeds) await work(seed, seed % 2 ? "JSONRPC" : "HTTP+JSON");
  };
  await Promise.all(Array.from({ length: AT_ONCE }, lane));
}

function planCuts(seed) {
  const random = seededRandom(Math.imul(seed + 1, 0x9e3779b1));
  const cut = () =>
    random(6) ? { received: random(SHORTEST_STREAM) } : { sent: random(SHORTEST_REQUEST) };
  return { random, plan: Array.from({ length: 1 + random(3) }, cut) };
}

/** Streams the command through a proxy, checks the text, and gives the number of cuts. */
async function streamThroughCuts(card, plan, options, { seed, onUpdate }) {
  const target = new URL(card.supportedInterfaces[0].url);
  const proxy = await startCuttingProxy(target.port, plan);
  try {
    const proxied = JSON.parse(JSON.stringify(card).replaceAll(target.origin, proxy.url));
    const agent = await connect(proxied, options);
    let task;
    async function* watched() {
      for await (const update of agent.stream(COMMAND)) {
        task = update.task;
        onUpdate?.();
        yield update;
      }
    }
    const pieces = await Array.fromAsync(textPieces(watched()));
    assert.equal(pieces.map(({ text }) => text).join(""), TEXT, `the pieces of seed ${seed}`);
    assert.ok(!pieces.some(({ replace }) => replace), `seed ${seed} took text back`);
    assert.equal(textOf(task), TEXT, `the task of seed ${seed}`);
    assert.equal(task.status.state, "TASK_STATE_COMPLETED");
    assert.ok(proxy.cuts > 0, `seed ${seed} was never cut`);
    return proxy.cuts;
  } finally {
    proxy.stop();
  }
}

test("200 streams from our Worker, cut anywhere, give the exact text and run once", async (t) => {
  const server = await startWorkerd();
  t.after(server.stop);
  const direct = await connect(`${server.url}/keyed`, { auth: "alice-key" });
  let cuts = 0;
  await eachRun(async (seed, binding) => {
    const options = { binding, auth: "alice-key" };
    const made = await streamThroughCuts(direct.card, planCuts(seed).plan, options, { seed });
    cuts += made;
  });
  assert.equal((await direct.listTasks()).totalSize, RUNS);
  t.diagnostic(`${cuts} cuts`);
});

test("five cuts in 4 MB of text cost at most a fifth more than none", async (t) => {
  const server = await startWorkerd();
  t.after(server.stop);
  const { card } = await connect(`${server.url}/open`);
  const [uncut, cut] = await Promise.all([0, 5].map(async (cuts) => {
    const proxy = await startCuttingProxy(server.port, Array(cuts).fill({ received: 700_000 }));
    t.after(proxy.stop);
    const agent = await connect(JSON.parse(JSON.stringify(card).replaceAll(server.url, proxy.url)));
    const pieces = await Array.fromAsync(textPieces(agent.stream("chunks 1000 1 4000")));
    assert.ok(pieces.map(({ text }) => text).join("") === chunksText(1000, 4000));
    assert.equal(proxy.cuts, cuts);
    return proxy.received;
  }));
  t.diagnostic(`${cut} bytes with cuts, ${uncut} without`);
  assert.ok(uncut > 4e6 && cut <= 1.2 * uncut);
});

test("200 streams from the Python SDK, cut after the first event, give the exact text", async (t) => {
  const server = await startPythonAgent();
  t.after(server.stop);
  const { card } = await connect(server.url);
  let cuts = 0;
  await eachRun(async (seed, binding) => {
    const { random, plan } = planCuts(seed);
    const { promise: spareUntil, resolve: onUpdate } = Promise.withResolvers();
    plan[0] = { received: random(SHORTEST_STREAM), spareUntil };
    const made = await streamThroughCuts(card, plan, { binding }, { seed, onUpdate });
    cuts += made;
  });
  t.diagnostic(`${cuts} cuts`);
});

test("a cut before the Python SDK's first event is an unknown outcome, with no second send", async (t) => {
  const server = await startPythonAgent();
  t.after(server.stop);
  const direct = await connect(server.url);
  const proxy = await startCuttingProxy(new URL(server.url).port, [{ received: 20 }]);
  t.after(proxy.stop);
  const agent = await connect(JSON.parse(JSON.stringify(direct.card).replaceAll(server.url, proxy.url)));
  await assert.rejects(agent.send("once"), { code: "OUTCOME_UNKNOWN" });
  assert.equal((await direct.listTasks()).totalSize, 1);
});
