// The manual's TypeScript is checked against the built package, and what needs only an agent is run.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { transformSync } from "esbuild";
import { blocksOf } from "../support/manual.mjs";
import { root, startWorkerd } from "../support/workerd.mjs";

const CONNECTED = 'const agent = await (await import("a2a-edge")).connect("https://agent.example");\n';

const examples = ["client", "conversations", "../pkg/README", "files"]
  .flatMap((page) => blocksOf(page, "tsx?"))
  .filter((code) => !code.includes("defineAgent"))
  .map((code) => (code.includes("connect(") ? code : CONNECTED + code));

// Inside the checkout, so that imports resolve.
mkdirSync(join(root, "build"), { recursive: true });
const cwd = mkdtempSync(join(root, "build/manual-"));
after(() => rmSync(cwd, { recursive: true }));
const node = (...command) => promisify(execFile)(process.execPath, command, { cwd }).catch((error) => assert.fail(error.stdout + error.stderr));

test("every example passes a strict type check", async () => {
  const files = examples.map((code, index) => (writeFileSync(join(cwd, `${index}.tsx`), code), `${index}.tsx`));
  const options = "--noEmit --strict --skipLibCheck --module nodenext --target es2022 --jsx react-jsx".split(" ");
  assert.ok(files.length >= 10);
  await node(join(root, "node_modules/typescript/bin/tsc"), ...options, ...files);
});

test("the examples that send messages run against an agent", async (t) => {
  const server = await startWorkerd();
  t.after(server.stop);
  const printed = [];
  for (const code of examples.filter((code) => /\.(send|stream)\(/.test(code) && !code.includes("function sendScan"))) {
    const script = transformSync(code.replaceAll("https://agent.example", `${server.url}/open`), { loader: "ts" }).code;
    printed.push((await node("--input-type=module", "--eval", script)).stdout.trimEnd().split("\n").at(-1));
  }
  assert.deepEqual(printed, ["Tell me more", "sales.csv", "Book a hotel", "Hello"]);
});
