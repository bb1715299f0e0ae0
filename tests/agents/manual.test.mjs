// The manual's TypeScript agents: each is type-checked, and started on workerd. src/lib.rs has the Rust.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { createTestHarness } from "wrangler";
import { root } from "../support/workerd.mjs";

const read = (path) => readFileSync(join(root, path), "utf8");
const blocksOf = (page, language) =>
  [...read(`docs/${page}.md`).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code);

mkdirSync(join(root, "build"), { recursive: true });
const directory = mkdtempSync(join(root, "build/manual-"));
after(() => rmSync(directory, { recursive: true }));

const readmeAgent = { name: "readme", code: blocksOf("../README", "ts").at(-1) };
const examples = ["typescript-agents", "delegation", "models", "protocol-extensions"].flatMap((page) =>
  blocksOf(page, "ts").map((code, index) => ({ name: `${page}-${index + 1}`, code })),
).concat(readmeAgent);
for (const { name, code } of examples) writeFileSync(join(directory, `${name}.ts`), code);

test("each page opens with its template's agent", () => {
  assert.equal(blocksOf("typescript-agents", "ts")[0], read("pkg/templates/typescript/src/index.ts"));
  assert.ok(read("pkg/templates/rust/src/lib.rs").startsWith(blocksOf("rust-agents", "rust")[0]));
});

test("the examples are type-correct in a project that init writes", () => {
  for (const file of ["tsconfig.json", "package.json"]) {
    copyFileSync(join(root, "pkg/templates/typescript", file), join(directory, file));
  }
  const { status, stdout } = spawnSync(join(root, "node_modules/.bin/tsc"), { cwd: directory, encoding: "utf8" });
  assert.deepEqual([stdout, status], ["", 0]);
});

test("each example starts, and serves its card", async (context) => {
  const workers = examples.map(({ name }) => ({ config: { name, main: `${name}.ts`, compatibility_date: "2026-12-01" } }));
  const server = createTestHarness({ root: directory, workers });
  context.after(() => server.close());
  await server.listen();
  assert.ok(examples.length >= 9);
  for (const { name, code } of examples) {
    const path = /path: "(.*)"/.exec(code)?.[1] ?? "";
    const card = await (await server.getWorker(name).fetch(`${path}/.well-known/agent-card.json`)).json();
    assert.ok(code.includes(`name: "${card.name}"`), name);
  }
});
