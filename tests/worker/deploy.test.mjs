import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { root } from "../support/workerd.mjs";
import { peer, stateOf } from "./peer.mjs";

test("wrangler deploy --dry-run passes", () => {
  using output = mkdtempDisposableSync(join(tmpdir(), "a2a-edge-deploy-"));
  const log = execFileSync("wrangler", ["deploy", "--dry-run", "--outdir", output.path], { cwd: root, encoding: "utf8" });
  assert.match(log, /A2A_TASKS \(A2aTasks\)/);
  assert.doesNotMatch(log, /WARNING/);
});

test("make scripted serves the scripted agents", async (t) => {
  using state = mkdtempDisposableSync(join(tmpdir(), "a2a-edge-scripted-"));
  const make = spawn("make", ["scripted", "PORT=0", `STATE=${state.path}`], { cwd: root, detached: true });
  t.after(() => (process.kill(-make.pid, "SIGKILL"), once(make, "exit")));
  const [line] = await once(createInterface({ input: make.stderr }), "line");
  const url = /http:\S+/.exec(line)[0];
  assert.equal(stateOf(await peer({ url }, "/open").send("hello")), "COMPLETED");
});
