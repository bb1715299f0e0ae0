// The README's commands, as typed. tests/browser/make-dev.test.mjs runs `make dev`, and templates.slow.mjs
// installs and serves the project that `init` writes.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, globSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { root } from "../support/workerd.mjs";
import { readmeCommand, typingEnvironment } from "./readme.mjs";

const home = realpathSync(mkdtempSync(join(tmpdir(), "a2a-edge-readme-")));
after(() => rmSync(home, { recursive: true }));

test("init works in a fresh clone, where npm runs before the package is built", () => {
  const clone = join(home, "a2a-edge");
  const copy = (path, filter) => cpSync(join(root, path), join(clone, path), { recursive: true, filter });
  copy("pkg", (path) => !/^(dist|build|src|node_modules)\b/.test(path.slice(join(root, "pkg/").length)));
  copy("crates/worker/Cargo.toml");
  const { workspaces } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  writeFileSync(join(clone, "package.json"), JSON.stringify({ private: true, workspaces }));
  const type = (command) => execFileSync("sh", ["-c", command], { cwd: clone, env: typingEnvironment, stdio: "pipe" });
  type("npm install --no-audit --no-fund --prefer-offline");
  copy("pkg/dist");

  type(readmeCommand("npx a2a-edge init"));
  const { dependencies } = JSON.parse(readFileSync(join(home, "my-agent/package.json"), "utf8"));
  assert.equal(dependencies["a2a-edge"], `file:${join(clone, "pkg")}`);
  assert.ok(existsSync(join(home, "my-agent/wrangler.toml")));
});

test("each make target that the manual names exists", () => {
  const pages = globSync(["*.md", "docs/*.md"], { cwd: root }).map((page) => readFileSync(join(root, page), "utf8"));
  const named = pages.join("").matchAll(/(?:^|`)make ([\w-]+)(?=`| +#| PORT|$)/gm);
  const targets = new Set([...named].map(([, target]) => target));
  assert.ok(targets.size >= 4);
  for (const target of targets) assert.match(readFileSync(join(root, "Makefile"), "utf8"), new RegExp(`^${target}:`, "m"));
});

test("make reads no start-up file of the shell, even when its input is a socket", () => {
  mkdirSync(join(home, "user"));
  writeFileSync(join(home, "user/.bashrc"), '[ -z "$PS1" ] && return\n');
  const env = { PATH: process.env.PATH, HOME: join(home, "user") };
  const { status, stderr } = spawnSync("make", ["help"], { cwd: root, env, encoding: "utf8" });
  assert.deepEqual([stderr, status], ["", 0]);
});
