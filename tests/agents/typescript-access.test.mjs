// The suites of tests/trust again, against the same mounts declared in TypeScript.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { root } from "../support/workerd.mjs";

for (const suite of ["schemes", "tokens", "permissions", "rates", "cards", "approvals", "audit"]) {
  test(suite, () => {
    const env = { ...process.env, TRUST_WORKER: "scripted-ts", NODE_TEST_CONTEXT: undefined };
    const options = ["--test", "--test-reporter=spec", `tests/trust/${suite}.test.mjs`];
    const { status, stdout } = spawnSync(process.execPath, options, { cwd: root, env, encoding: "utf8" });
    assert.equal(status, 0, stdout);
    assert.match(stdout, /pass [1-9]/);
  });
}
