// Runs this folder's specs, and the manual's tests, under real Vitest in workerd.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { blocksOf } from "../support/manual.mjs";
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

/** Type-checks and tests the template, with these files in it. */
function passesInTemplate(context, files) {
  const project = mkdtempSync(join(root, "build/testing-"));
  context.after(() => rmSync(project, { recursive: true }));
  cpSync(join(root, "pkg/templates/typescript"), project, { recursive: true });
  for (const [name, code] of Object.entries(files)) writeFileSync(join(project, name), code);
  run(project, "tsc");
  assert.match(run(project, "vitest", "run"), /Tests +1 passed \(1\)/);
}

test("the manual's test passes", (context) => {
  const [config, agent, spec] = blocksOf("testing-agents", "ts");
  assert.equal(config, readFileSync(join(root, "pkg/templates/typescript/vitest.config.ts"), "utf8"));
  passesInTemplate(context, { "src/index.ts": agent, "test/agent.test.ts": spec });
});

test("the manual's executor answers", (context) => {
  const [agent, executor, spec] = blocksOf("official-sdk", "ts");
  passesInTemplate(context, { "src/index.ts": agent, "src/executor.ts": executor, "test/agent.test.ts": spec });
});
