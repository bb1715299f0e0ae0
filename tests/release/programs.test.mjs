// Programs and command lines of release 405b738, run on today's package. rust/ has those in Rust.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { after, test } from "node:test";
import { buildSync } from "esbuild";
import { cli, jsonLines } from "../package/support/cli.mjs";
import { root, startWorkerd } from "../support/workerd.mjs";
import { WAYS, shop } from "./programs/client.ts";

const cwd = mkdtempSync(join(tmpdir(), "a2a-edge-release-"));
buildSync({
  entryPoints: [join(import.meta.dirname, "programs/agent.ts")],
  outfile: join(cwd, "index.js"),
  bundle: true,
  format: "esm",
  conditions: ["workerd"],
  external: ["cloudflare:*"],
  loader: { ".wasm": "copy" },
  assetNames: "[name]",
});
const edit = (config) => config.replaceAll("../../build/scripted-ts", relative(join(root, "tests/workerd"), cwd));
const server = await startWorkerd("scripted-ts", { edit });
after(() => server.stop().then(() => rmSync(cwd, { recursive: true })));
const address = `${server.url}/shop`;

for (const [name, way] of Object.entries(WAYS)) {
  test(`the TypeScript client and agent work together over ${name}`, () => shop(address, way));
}

test("every command still takes each of its flags, with or without a value as before", async () => {
  const flags = JSON.parse(readFileSync(new URL("generated/flags.json", import.meta.url), "utf8"));
  for (const [command, usages] of Object.entries(flags)) {
    const words = usages.flatMap((usage) => usage.split(" "));
    const { code, stdout, stderr } = await cli([command, ...words, "--help"]);
    assert.deepEqual([code, stderr], [0, ""], command);
    for (const [flag, value] of usages.map((usage) => usage.split(" "))) {
      assert.match(stdout, new RegExp(`\\s${flag}(, --[\\w-]+)?${value ? " \\S" : "(  |\\n)"}`), `${command} ${flag}`);
    }
  }
});

test("command lines give the same output and exit codes", async () => {
  const run = (command, ...words) => cli([command, address, ...words], { cwd, env: { A2A_BEARER: "alice-key" } });
  const outcome = ({ code, stdout }) => [code, stdout];
  writeFileSync(join(cwd, "sales.csv"), "a,b");
  const [card, asked, copied, failed, refused, misspelt] = await Promise.all([
    run("card", "--json"),
    run("send", "tea", "--json", "--binding", "HTTP+JSON", "--timeout", "60", "-H", "X-Trace: 1"),
    run("send", "Copy", "-f", "sales.csv", "--data", "{}", "--save", "saved", "--protocol", "0.3"),
    run("send", "soup"),
    run("send", "tea", "--bearer", "wrong"),
    run("send", "--nonsense"),
  ]);
  assert.equal(JSON.parse(card.stdout).name, "Shop");
  assert.deepEqual([asked.code, copied.code, failed.code, refused.code, misspelt.code], [6, 0, 1, 4, 2]);
  assert.deepEqual(readdirSync(join(cwd, "saved")), ["sales.csv"]);

  const { id, contextId } = jsonLines(asked)[0].task;
  assert.deepEqual(outcome(await run("send", "large", "--task", id)), [0, "Order 7: one tea, large\n"]);
  const [shown, listed] = await Promise.all([run("task", id, "--json"), run("task", "--context", contextId, "--limit", "1")]);
  assert.equal(jsonLines(shown)[0].task.status.state, "TASK_STATE_COMPLETED");
  assert.ok(listed.stdout.includes(id));
});
