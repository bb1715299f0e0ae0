// Small calls: sends, reads, and the first after a start.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { assertEcho, call, load, send } from "./caller.mjs";
import { medians, millisecondsOf, table } from "./report.mjs";
import { counting, eachOf, withServers } from "./sides.mjs";

export async function sends() {
  const row = table("Small blocking sends");
  for (const [mount, callers] of [["/keyed", "one caller"], ["/open", "anonymous"]]) {
    const rate = (server) => load(1000, () => send(server, mount));
    const rates = await withServers((servers) => medians(servers, rate, { runs: 9, warmUps: 5 }));
    row(`Sends a second, ${callers}`, rates, { better: "more" });
  }
  const count = async (server) => {
    await send(server);
    return counting(server, () => send(server));
  };
  const counts = await withServers((servers) => eachOf(servers, count), { metered: true });
  row("Rows written for one", counts, { pick: ({ rowsWritten }) => rowsWritten, better: "less" });
}

export async function starts() {
  const first = async (server) => {
    await server.restart();
    return millisecondsOf(() => send(server));
  };
  const times = await withServers((servers) => medians(servers, first, { runs: 11, warmUps: 1 }));
  table("After a start")("First send, ms", times, { better: "less" });
}

export function reads() {
  const row = table("Reads");
  return withServers(async (filled) => {
    const ids = { peer: [], rust: [] };
    for (const size of [1000, Number(process.env.MANY_TASKS ?? 20_000)]) {
      await Promise.all(Object.entries(filled).map(async ([side, server]) => {
        await load(size - ids[side].length, async () => ids[side].push((await send(server)).id));
        await server.kill();
      }));
      await measureReads(row, filled, ids);
      for (const server of Object.values(filled)) await server.start();
    }
  }, { sides: ["peer", "rust"] });
}

async function measureReads(row, filled, ids) {
  // Both of our agents have one stored format, so they read copies of the same tasks.
  const writerOf = (side) => (side === "peer" ? "peer" : "rust");
  const prepare = (directory, side) => cpSync(filled[writerOf(side)].state, directory, { recursive: true });
  const size = ids.peer.length;
  const among = `among ${size.toLocaleString("en")} tasks`;
  async function get(server, side) {
    const id = ids[writerOf(side)][Math.floor(Math.random() * size)];
    const task = await call(server, "GetTask", { id });
    assert.equal(task.id, id);
    assertEcho(task);
  }
  async function list(server) {
    const { tasks, totalSize } = await call(server, "ListTasks", { pageSize: 50 });
    assert.deepEqual([new Set(tasks.map(({ id }) => id)).size, totalSize], [50, size]);
  }
  await withServers(async (servers) => {
    for (const [label, read] of [["GetTask", get], ["A page of 50", list]]) {
      const time = (server, side) => millisecondsOf(() => read(server, side));
      row(`${label} ${among}, ms`, await medians(servers, time, { runs: 301, warmUps: 300 }), { better: "less" });
    }
  }, { prepare });
  const count = async (server, side) => {
    await get(server, side);
    return counting(server, () => list(server));
  };
  const counts = await withServers((servers) => eachOf(servers, count), { prepare, metered: true });
  row("Rows read for that page", counts, { pick: ({ rowsRead }) => rowsRead });
}
