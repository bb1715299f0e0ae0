// Runs this folder's specs, and the manual's test, under real Vitest in workerd.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../support/workerd.mjs";

function run(cwd, tool, ...words) {
  const options = { cwd, env: { ...process.env, NO_COLOR: "1" }, encoding: "utf8" };
  const { status, stdout, stderr } = spawnSync(join(root, "node_modules/.bin", tool), words, options);
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

test("the testing kit's specs pass under Cloudflare's Vitest integration", () => {
  assert.match(run(import.meta.dirname, "vitest", "run"), /Tests +\d\d+ passed \(/);
});

test("the manual's test is type-correct, and passes in the template", (context) => {
  const page = readFileSync(join(root, "docs/testing-agents.md"), "utf8");
  const [config, agent, spec] = [...page.matchAll(/^```ts\n(.*?)^```/gms)].map(([, code]) => code);
  const project = mkdtempSync(join(root, "build/testing-"));
  context.after(() => rmSync(project, { recursive: true }));
  cpSync(join(root, "pkg/templates/typescript"), project, { recursive: true });
  assert.equal(config, readFileSync(join(project, "vitest.config.ts"), "utf8"));
  writeFileSync(join(project, "src/index.ts"), agent);
  writeFileSync(join(project, "test/agent.test.ts"), spec);
  run(project, "tsc");
  assert.match(run(project, "vitest", "run"), /Tests +1 passed \(1\)/);
});
