// What the servers are measured on.
import assert from "node:assert/strict";
import { cpSync, mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median, mediansInTurn, percentile, row } from "./report.mjs";
import { allSides, assertChunks, call, eachSide, load, message, onSide, send, stream, streamChunks } from "./sides.mjs";

const MB = 1e6;

export async function streams() {
  const times = await eachSide(async (server, side) => {
    const runs = side === "peer" ? [3, 1] : [15, 10];
    const time = (count) => median(() => streamChunks(server, count), ...runs);
    return { usual: await time(2000), growth: (await time(4000)) / (await time(400)) };
  });
  row("One stream of 2,000 20-byte chunks, ms", times, { pick: ({ usual }) => usual, better: "less" });
  row("Time for 4,000 chunks over time for 400", times, { pick: ({ growth }) => growth });

  const counts = await eachSide(async (server) => {
    await streamChunks(server, 400);
    const small = await server.read();
    await streamChunks(server, 2000);
    const usual = await server.read();
    await streamChunks(server, 4000);
    return { ...usual, growth: small.wasmBytes && (await server.read()).wasmBytes / small.wasmBytes };
  }, { metered: true });
  row("WebAssembly memory after 4,000 chunks over that after 400", counts, { pick: ({ growth }) => growth });
  row("Rows written for 2,000 chunks", counts, { pick: ({ rowsWritten }) => rowsWritten, better: "less" });
  row("kB written for 2,000 chunks", counts, { pick: ({ bytesWritten }) => bytesWritten / 1000, better: "less" });
}

export async function paced() {
  const results = await eachSide(async (server) => {
    const stamps = async (count) => {
      const { chunks } = await stream(server, "SendStreamingMessage", message(`stamps ${count} 20`), "/probe");
      assert.equal(chunks.length, count);
      return chunks.map(({ text, at }) => at - Number(text));
    };
    const first = await median(async () => (await stamps(3))[0]);
    await server.read();
    return { first, delays: await stamps(500), ...(await server.read()) };
  }, { metered: true });
  row("Rows written for 500 chunks, 20 ms apart", results, { pick: ({ rowsWritten }) => rowsWritten, better: "less" });
  row("Delay of such a chunk at p99, ms", results, { pick: ({ delays }) => percentile(delays, 0.99) });
  row("Delay of the first chunk, ms", results, { pick: ({ first }) => first });
}

export async function sends() {
  for (const [mount, callers] of [["/keyed", "one caller"], ["/open", "anonymous"]]) {
    const rates = await allSides((servers) => {
      const rate = (side) => load(2000, () => send(servers[side], "hello", mount));
      return mediansInTurn(Object.keys(servers), rate, 7, 5);
    });
    row(`Small blocking sends a second, 16 connections, ${callers}`, rates, { better: "more" });
  }
  const counts = await eachSide(async (server) => {
    await send(server, "hello");
    await server.read();
    await send(server, "hello");
    return server.read();
  }, { metered: true });
  row("Rows written for a small send", counts, { pick: ({ rowsWritten }) => rowsWritten, better: "less" });
}

async function measureReads(side, state, id, total) {
  const prepare = (directory) => cpSync(state, directory, { recursive: true });
  const reads = {
    async get(server) {
      assert.equal((await call(server, "GetTask", { id })).id, id);
    },
    async list(server) {
      const { tasks, totalSize } = await call(server, "ListTasks", { pageSize: 50 });
      assert.deepEqual([tasks.length, totalSize], [50, total]);
    },
  };
  const figures = {};
  await onSide(side, async (server) => {
    for (const [name, read] of Object.entries(reads)) {
      const timed = async () => {
        const started = performance.now();
        await read(server);
        return performance.now() - started;
      };
      figures[`${name} ms`] = await median(timed, 201, 200);
    }
  }, { prepare });
  await onSide(side, async (server) => {
    await reads.get(server);
    await server.read();
    for (const name of ["get", "list first", "list"]) {
      await reads[name.split(" ")[0]](server);
      figures[`${name} rows`] = (await server.read()).rowsRead;
    }
  }, { prepare, metered: true });
  return figures;
}

export async function reads() {
  const sizes = [1000, 100_000];
  const results = sizes.map(() => ({}));
  // Both of our agents have one stored format, so they read the same tasks.
  for (const readers of [["peer"], ["rust", "typescript"]]) {
    await onSide(readers[0], async (server) => {
      const { id } = await send(server, "hello");
      for (const [index, size] of sizes.entries()) {
        await load(size - (sizes[index - 1] ?? 1), () => send(server, "hello"));
        await server.kill();
        using copy = mkdtempDisposableSync(join(tmpdir(), "a2a-edge-bench-"));
        cpSync(server.state, copy.path, { recursive: true });
        for (const side of readers) results[index][side] = await measureReads(side, copy.path, id, size);
        await server.start();
      }
    });
  }
  for (const [label, figure] of [
    ["GetTask, ms", "get ms"],
    ["GetTask, rows read", "get rows"],
    ["ListTasks page of 50, ms", "list ms"],
    ["ListTasks page of 50, rows read", "list rows"],
    ["First ListTasks after a wake, rows read", "list first rows"],
  ]) {
    for (const [index, size] of sizes.entries()) {
      row(`${label}, at ${size.toLocaleString("en")} tasks`, results[index], { pick: (figures) => figures[figure] });
    }
  }
}

export async function crowds() {
  const many = (count, work) => Promise.all(Array.from({ length: count }, work));
  const works = {
    async "100 subscribers to one task"(server) {
      const params = { ...message("chunks 200 20 20"), configuration: { returnImmediately: true } };
      const { task } = await call(server, "SendMessage", params);
      await many(100, async () => assertChunks((await stream(server, "SubscribeToTask", { id: task.id })).chunks, 200));
    },
    "200 tasks streaming at once": (server) => many(200, () => streamChunks(server, 100, 20)),
  };
  for (const [label, work] of Object.entries(works)) {
    const results = await eachSide(async (server, side) => {
      const started = performance.now();
      // Only the peer may lose events; its cell is then empty.
      const isWhole = await work(server).then(() => true, (error) => side !== "peer" && Promise.reject(error));
      return { seconds: isWhole ? (performance.now() - started) / 1000 : undefined, ...(await server.read()) };
    }, { metered: true });
    row(`${label}, with nothing lost, s`, results, { pick: ({ seconds }) => seconds });
    row(`${label}, WebAssembly memory, MB`, results, { pick: ({ wasmBytes }) => wasmBytes && wasmBytes / MB });
  }
}

export async function starts() {
  const times = await eachSide((server) =>
    median(async () => {
      await server.restart();
      const started = performance.now();
      await send(server, "hello");
      return performance.now() - started;
    }, 7, 1),
  );
  row("First request after a start, ms", times, { better: "less" });
}
