// Streams: at a model's pace, all at once, and many together.
import { chat } from "./agents-sdk/caller.mjs";
import { assertChunks, call, delaysOf, message, stream, streamChunks, streamStamps } from "./caller.mjs";
import { medians, millisecondsOf, percentile, table } from "./report.mjs";
import { counting, eachOf, withServers } from "./sides.mjs";

const ROWS = { pick: ({ rowsWritten }) => rowsWritten, better: "less" };
const STORED = { pick: ({ bytesWritten }) => bytesWritten / 1000, better: "less" };
const SENT = { pick: ({ bytes }) => bytes / 1000, better: "less" };
const P99 = { pick: ({ delays }) => percentile(delays, 0.99) };

async function pacedStamps(server, side, count, mount) {
  if (side !== "agentsSdk") return streamStamps(server, count, { delay: 20, mount });
  const { pieces, bytes } = await chat(server, `stamps ${count} 20`);
  return { bytes, delays: delaysOf(pieces, count) };
}

export function paced() {
  const sides = ["peer", "agentsSdk", "rust", "typescript"];
  const row = table("500 chunks, 20 ms apart", sides);
  const long = (servers, mount) =>
    eachOf(servers, async (server, side) => {
      // An object's first stream also makes its tables.
      await pacedStamps(server, side, 3, mount);
      return counting(server, () => pacedStamps(server, side, 500, mount));
    });
  return withServers(async (servers) => {
    const firstDelay = async (server, side) => (await pacedStamps(server, side, 3)).delays[0];
    const first = await medians(servers, firstDelay, { runs: 7, warmUps: 3 });
    const usual = await long(servers);
    row("Rows written", usual, ROWS);
    row("kB written to storage", usual, STORED);
    row("kB on the wire", usual, SENT);
    row("Delay of the first chunk, ms", first);
    row("Delay of a chunk at p99, ms", usual, P99);
    for (const setting of [10, 200]) {
      const results = await long({ rust: servers.rust, typescript: servers.typescript }, `/commit-${setting}`);
      row(`With \`groupCommitMs: ${setting}\`, rows written`, results, { pick: ROWS.pick });
      row(`With \`groupCommitMs: ${setting}\`, delay at p99, ms`, results, P99);
    }
  }, { sides, metered: true });
}

export async function burst() {
  const row = table("2,000 chunks at once");
  await withServers(async (servers) => {
    const time = async (server, side) => {
      const { millis } = await streamChunks(server, 2000, { mount: side === "forgetful" ? "/forgetful" : "/keyed" });
      return millis;
    };
    const times = await medians({ ...servers, forgetful: servers.peer }, time, { runs: 15, warmUps: 10 });
    row("Time, ms", times, { better: "less" });
    row("Time if the store saves only finished tasks, ms", { peer: times.forgetful });
  });
  await withServers(async (servers) => {
    const counts = (write) =>
      eachOf(servers, async (server) => {
        await write(server, 1);
        return counting(server, () => write(server, 2000));
      });
    const written = await counts(streamChunks);
    row("Rows written", written, ROWS);
    for (const [way, results] of [["write", written], ["say", await counts(streamStamps)]]) {
      row(`Through \`${way}\`, kB written to storage`, results, STORED);
      row(`Through \`${way}\`, kB on the wire`, results, SENT);
    }
  }, { metered: true });
}

export async function crowds() {
  const row = table("Many streams");
  const many = (count, work) => Promise.all(Array.from({ length: count }, work));
  const works = {
    async "100 subscribers to one task of 200 chunks"(server) {
      const params = { ...message("chunks 200 20 20"), configuration: { returnImmediately: true } };
      const { task } = await call(server, "SendMessage", params);
      await many(100, async () => assertChunks((await stream(server, "SubscribeToTask", { id: task.id })).pieces, 200));
    },
    "200 tasks of 100 chunks each": (server) => many(200, () => streamChunks(server, 100, { delay: 20 })),
  };
  for (const [label, work] of Object.entries(works)) {
    const measure = (server) => counting(server, async () => ({ millis: await millisecondsOf(() => work(server)) }));
    const results = await withServers((servers) => eachOf(servers, measure), { metered: true });
    row(`${label}, s`, results, { pick: ({ millis }) => millis / 1000, better: "less" });
    row("WebAssembly memory for them, MB", results, { pick: ({ wasmBytes }) => wasmBytes && wasmBytes / 1e6 });
  }
}
