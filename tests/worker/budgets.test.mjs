// The sizes and storage counts that docs/performance.md promises. Speed is in `make bench`.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { streamStamps } from "../../bench/caller.mjs";
import { startMetered } from "../support/meter.mjs";
import { clientBytes, defaultEntryBytes, lazyEntryBytes, typescriptWorkerBytes, workerBytes } from "../support/sizes.mjs";
import { chunkText, peer, textOf, watch } from "./peer.mjs";

const atMost = (value, limit) => assert.ok(value > 0 && value <= limit, `${value} is not within ${limit}`);

test("a Rust Worker is at most 450 kB gzipped", () => atMost(workerBytes("bare"), 450_000));

test("the lazy entry puts at most 5 kB in a page's own bundle", () => atMost(lazyEntryBytes(), 5_000));

test("a TypeScript Worker is at most 600 kB gzipped", () => atMost(typescriptWorkerBytes(), 600_000));

test("the slim entry and its binary are at most 90 kB gzipped", () => atMost(clientBytes(), 90_000));

test("the default entry is at most 90 kB gzipped", () => atMost(defaultEntryBytes(), 90_000));

// This is over its target of 600 kB, and is held where it stands.
test("the analyst's Worker does not grow", () => atMost(workerBytes("agent"), 705_000));

for (const worker of ["scripted", "scripted-ts"]) {
  describe(`${worker} writes`, () => {
    async function metered(t) {
      const server = await startMetered(worker);
      t.after(() => server.stop());
      return server;
    }

    async function written(t, count, delay) {
      const server = await metered(t);
      const agent = peer(server, "/keyed", "alice");
      // An object's first send also makes its tables.
      await agent.send("hello");
      atMost((await server.read()).rowsWritten, 80);
      const seen = await watch(await agent.stream(`chunks ${count} ${delay} 20`));
      await seen.ended;
      assert.equal(seen.chunks.join(""), chunkText(count, 20));
      const counts = await server.read();
      const [start, end] = [seen.task, await agent.get(seen.task)].map(({ status }) => Date.parse(status.timestamp));
      return { ...counts, seconds: (end - start) / 1000 };
    }

    test("at most 9 rows for a small send", async (t) => {
      const server = await metered(t);
      const agent = peer(server, "/keyed", "alice");
      // The first also makes the tables.
      await agent.send("hello");
      await server.read();
      assert.equal(textOf((await agent.send("hello")).artifacts[0]), "hello");
      atMost((await server.read()).rowsWritten, 9);
    });

    test("at most 60 kB, and sends at most 100 kB, for 2,000 chunks of 20 bytes through say", async (t) => {
      const server = await metered(t);
      const { bytes } = await streamStamps(server, 2000);
      atMost((await server.read()).bytesWritten, 60_000);
      atMost(bytes, 100_000);
    });

    test("at most 100 rows and 400 kB for 2,000 chunks", async (t) => {
      const { rowsWritten, bytesWritten } = await written(t, 2000, 0);
      atMost(rowsWritten, 100);
      atMost(bytesWritten, 400_000);
    });

    // Commits go by the clock, and a busy machine stretches the 10 s. At exactly 20 ms, tests/scenarios counts them.
    test("at most 220 rows for the 10 s of 500 chunks, 20 ms apart", async (t) => {
      const { rowsWritten, seconds } = await written(t, 500, 20);
      atMost(rowsWritten, 22 * seconds);
    });
  });
}
