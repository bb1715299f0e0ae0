// The manual's TypeScript agents: each is type-checked, and started on workerd. src/lib.rs has the Rust.
import assert from "node:assert/strict";
import { execFile, spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { connect, textOf } from "a2a-edge";
import { root } from "../support/workerd.mjs";
import { blocksOf, filesOf, read } from "../support/manual.mjs";
import { serve } from "./manual.mjs";
import { reaches } from "./support.mjs";

const PAGES = ["typescript-agents", "delegation", "models", "protocol-extensions", "security", "deploying", "recipes", "operating", "long-running-work"];
const SECRETS = { ADA_KEY: "ada", BOB_KEY: "bob", APPROVAL_SECRET: "s".repeat(32) };

mkdirSync(join(root, "build"), { recursive: true });
const directory = mkdtempSync(join(root, "build/manual-"));
after(() => rmSync(directory, { recursive: true }));

const examples = PAGES.flatMap((page) => blocksOf(page, "ts").map((code, index) => ({ name: `${page}-${index + 1}`, code })));
examples.push({ name: "files", code: blocksOf("files", "ts").at(-1) });
examples.push({ name: "readme", code: blocksOf("../README", "ts")[0] });
for (const { name, code } of examples) writeFileSync(join(directory, `${name}.ts`), code);
for (const script of ["agent-tool.mjs", "receive.mjs"]) writeFileSync(join(directory, script), filesOf("recipes")[script]);

const workerOf = ({ name }, vars) => ({
  config: {
    name,
    main: `${name}.ts`,
    compatibility_date: "2026-12-01",
    durable_objects: { bindings: [{ name: "A2A_TASKS", class_name: "A2aTasks" }] },
    exports: { A2aTasks: { type: "durable-object", storage: "sqlite" } },
    vars: { ...SECRETS, ...vars },
  },
});

/** Serves the example that has `text` in it, and gives its address. */
async function serveExample(context, text, vars) {
  return (await serve(context, { root: directory, workers: [workerOf(examples.find(({ code }) => code.includes(text)), vars)] })).url;
}

const statusOf = async (method, url, key) => (await fetch(url, { method, headers: key ? { Authorization: `Bearer ${key}` } : {} })).status;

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

test("each agent starts, and serves its card", async (context) => {
  const agents = examples.filter(({ code }) => code.includes("defineAgent"));
  const server = await serve(context, { root: directory, workers: agents.map((agent) => workerOf(agent)) });
  assert.ok(agents.length >= 14);
  for (const { name, code } of agents) {
    const path = /(?:path: |defineAgents\(\{\s+)"(.*?)"/.exec(code)?.[1] ?? "";
    const card = await (await server.getWorker(name).fetch(`${path}/.well-known/agent-card.json`)).json();
    assert.ok(code.includes(`name: "${card.name}"`), name);
  }
});

test("the route that deletes a task lets only its caller do so", async (context) => {
  const url = await serveExample(context, "new Hono");
  const ada = await connect(`${url}/agent`, { auth: "ada" });
  const { task } = await ada.send("Hello");
  const statuses = [];
  for (const key of [undefined, "a guess", "bob", "ada"]) statuses.push(await statusOf("DELETE", `${url}/tasks/${task.id}`, key));
  assert.deepEqual(statuses, [401, 401, 404, 204]);
  await assert.rejects(ada.getTask(task.id), { code: "TASK_NOT_FOUND" });
});

test("the approval link works once, on a POST by the task's caller", async (context) => {
  const url = await serveExample(context, "approvalHandle");
  const ada = await connect(url, { auth: "ada" });
  const { task } = await ada.send("Book");
  const link = url + /\/approve\S+/.exec(textOf(task))[0];
  const statuses = [await statusOf("GET", link, "ada"), await statusOf("POST", `${url}/approve?handle=forged`, "ada")];
  for (const key of [undefined, "bob", "ada"]) statuses.push(await statusOf("POST", link, key));
  assert.equal(textOf(await reaches(ada, task.id, "COMPLETED")), "Booked.");
  assert.deepEqual([...statuses, await statusOf("POST", link, "ada")], [404, 400, 401, 403, 200, 400]);
});

test("an MCP client calls an agent, and answers its question", async (context) => {
  const env = { AGENT_URL: await serveExample(context, "What is your budget?") };
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: ["agent-tool.mjs"], cwd: directory, env }));
  context.after(() => client.close());
  const ask = (input) => client.callTool({ name: "ask_agent", arguments: input });

  const [, taskId] = /^What is your budget\?\n\n.* taskId (\S+)$/.exec((await ask({ message: "Lisbon" })).content[0].text);
  const text = "Looking in Lisbon, for up to €90.";
  assert.deepEqual(await ask({ message: "€90", taskId }), { content: [{ type: "text", text }], isError: false });
  assert.equal((await ask({ message: "Again", taskId })).isError, true);
});

test("a local webhook is delivered, and only where the variable allows it", async (context) => {
  const receive = async (vars) => promisify(execFile)(process.execPath, ["receive.mjs", await serveExample(context, "LOCAL_WEBHOOKS", vars)], { cwd: directory });
  assert.match((await receive({ LOCAL_WEBHOOKS: "yes" })).stdout, /TASK_STATE_COMPLETED\n$/);
  await assert.rejects(receive({}), /INVALID_PARAMS/);
});
