// The tests' own guard. To aim at nothing outside, it is tried with 127.0.0.1 taken off its list.
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { startDev } from "../agents/dev-server.mjs";
import { serve } from "../package/support/http.mjs";
import { root } from "../support/workerd.mjs";

test("under wrangler dev, a Worker reaches only what the guard lists", async (t) => {
  const site = await serve(t, () => ({ json: "reached" }));
  const folder = mkdtempSync(join(tmpdir(), "a2a-edge-egress-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const worker = join(folder, "worker.js");
  writeFileSync(worker, `export default { fetch: () => fetch("${site.url}").catch((error) => new Response(error.message)) };`);

  async function outcome(env) {
    const options = ["--compatibility-date=2026-12-01", "--ip=127.0.0.1", "--port=0", "--inspector-port=0"];
    const server = await startDev([join(root, "node_modules/.bin/wrangler"), "dev", worker, ...options], { cwd: folder, env });
    return fetch(server.url).then((answer) => answer.text()).finally(server.kill);
  }
  assert.equal(await outcome(process.env), '"reached"');

  cpSync(dirname(process.env.MINIFLARE_WORKERD_PATH), folder, { recursive: true });
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"));
  const list = join(folder, "confine.mjs");
  writeFileSync(list, readFileSync(list, "utf8").replace("127.0.0.0/8", "::0:0:1/128"));
  assert.match(await outcome({ ...process.env, MINIFLARE_WORKERD_PATH: join(folder, "workerd.sh") }), /is not allowed/);
});
