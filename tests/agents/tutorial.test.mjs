// The tutorial's code, with the checkout's packages. tutorial.slow.mjs types its commands too.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { cli } from "../package/support/cli.mjs";
import { root } from "../support/workerd.mjs";
import { usePage, writeFiles } from "./tutorial.mjs";

mkdirSync(join(root, "build"), { recursive: true });
const cwd = mkdtempSync(join(root, "build/tutorial-"));
after(() => rmSync(cwd, { recursive: true }));
await cli(["init", "."], { cwd });
writeFiles(cwd);

test("its test passes, with its types", () => {
  assert.match(execFileSync("npm", ["test"], { cwd, env: { ...process.env, NO_COLOR: "1" }, encoding: "utf8" }), /Tests +1 passed \(1\)/);
});

test("its page signs callers in, keeps them apart, and refunds only after an approval", (context) => usePage(context, cwd));
