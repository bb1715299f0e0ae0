import assert from "node:assert/strict";
import { join } from "node:path";
import { connect } from "a2a-edge";
import { Miniflare, convertV4MiniflareOptions } from "miniflare";
import { until } from "../agents/support.mjs";
import { bundleWorker } from "../support/bundle.mjs";
import { root } from "../support/workerd.mjs";

export const OPERATOR_KEY = "the-operators-key-which-is-long-enough";
export const STAFF_KEY = "a-callers-key-which-is-just-as-long-as-that";

/** Starts worker.mjs on workerd, with real local D1 and no network. */
export async function startShop() {
  bundleWorker("tests/operator/worker.mjs", "operator");
  const built = join(root, "build/operator");
  const miniflare = new Miniflare(
    convertV4MiniflareOptions({
      host: "127.0.0.1",
      cf: false,
      modulesRoot: built,
      modules: [{ type: "ESModule", path: join(built, "index.js") }, { type: "CompiledWasm", path: join(built, "engine_bg.wasm") }],
      compatibilityDate: "2026-12-01",
      durableObjects: { A2A_TASKS: { className: "A2aTasks", useSQLite: true } },
      d1Databases: ["VIEW"],
      bindings: { OLGA_KEY: OPERATOR_KEY, STAFF_KEY },
      outboundService: () => new Response("The tests have no network", { status: 502 }),
      handleStructuredLogs: ({ message }) => (shop.log += `${message}\n`),
    }),
  );
  const shop = {
    log: "",
    stop: () => miniflare.dispose(),
    /** A client for a caller's name, or for a whole identity. */
    as: (caller, mount = "shop") =>
      connect(`${shop.url}/${mount}`, { headers: caller && { Authorization: `Bearer as:${typeof caller === "string" ? caller : JSON.stringify(caller)}` } }),
    async order(caller, count) {
      const states = await (await fetch(`${shop.url}/orders?${new URLSearchParams({ caller, count })}`)).json();
      assert.deepEqual(states, Array(count).fill("TASK_STATE_COMPLETED"));
    },
    /** How many rows of the view meet an SQL condition, read from D1 itself. */
    async rows(condition, ...values) {
      const view = await miniflare.getD1Database("VIEW");
      return view.prepare(`SELECT count(*) AS count FROM a2a_tasks WHERE ${condition}`).bind(...values).first("count");
    },
    /** The table is made with the first change. */
    hasRows: (count, ...query) => until(async () => (await shop.rows(...query).catch(() => undefined)) === count, `${count} rows with ${query}`),
  };
  shop.url = (await miniflare.ready).origin;
  return shop;
}
