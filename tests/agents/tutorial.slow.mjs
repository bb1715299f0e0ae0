// The tutorial's commands, as typed, outside the checkout and from the tarball. Its deploy is only rehearsed.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { blocksOf } from "../support/manual.mjs";
import { root } from "../support/workerd.mjs";
import { startDev } from "./dev-server.mjs";
import { typingEnvironment as env } from "./readme.mjs";
import { usePage, writeFiles } from "./tutorial.mjs";

const commands = blocksOf("tutorial", "sh").join("").trim().split("\n");
const typed = (start) => commands.splice(commands.findIndex((line) => line.startsWith(start)) >>> 0, 1)[0] ?? assert.fail(`No ${start}`);

test("the tutorial can be followed", async (context) => {
  const cwd = mkdtempSync(join(tmpdir(), "a2a-edge-tutorial-"));
  const run = (command, place = cwd) => execFileSync("sh", ["-c", command], { cwd: place, env: { ...env, NO_COLOR: "1" }, encoding: "utf8" });
  run(typed("make pack"), root);
  run(typed("npx a2a-edge init").replace("../refunds", cwd), root);
  run(typed("npm install"));

  const server = await startDev(["sh", "-c", `${typed("npx wrangler dev")} --ip 127.0.0.1 --port 0`], { cwd, env });
  try {
    assert.equal(run(typed("npx a2a-edge send").replace("localhost:8787", server.url)), "Hello, Ada!\n");
  } finally {
    await server.kill();
  }

  run(typed("npm install"));
  writeFiles(cwd);
  await context.test("its page works", (context) => usePage(context, cwd));
  assert.match(run(typed("npm test")), /1 passed/);
  copyFileSync(join(cwd, ".dev.vars"), join(cwd, ".dev.vars.production"));
  assert.match(run(`${typed("npx wrangler deploy")} --dry-run`), /A2A_TASKS/);
  assert.deepEqual(commands, ["cd ../refunds", "npx wrangler login"]);
  rmSync(cwd, { recursive: true });
});
