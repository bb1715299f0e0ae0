// `a2a-edge init`. templates.slow.mjs installs what it writes, outside the checkout.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { cli } from "../package/support/cli.mjs";
import { root } from "../support/workerd.mjs";

// Inside the checkout, so that a project finds its packages without installing them.
mkdirSync(join(root, "build"), { recursive: true });
const cwd = mkdtempSync(join(root, "build/init-"));
after(() => rmSync(cwd, { recursive: true }));

const init = (...words) => cli(["init", ...words], { cwd });
const read = (...path) => readFileSync(join(cwd, ...path), "utf8");

test("the TypeScript project passes its own test", async () => {
  assert.equal((await init()).code, 0);
  const files = [".gitignore", "package.json", "src", "test", "tsconfig.json", "vitest.config.ts", "wrangler.toml"];
  assert.deepEqual(readdirSync(join(cwd, "my-agent")).sort(), files);
  const env = { ...process.env, NO_COLOR: "1" };
  assert.match(execFileSync("npm", ["test"], { cwd: join(cwd, "my-agent"), env, encoding: "utf8" }), /Tests +2 passed \(2\)/);
});

test("each template's streaming agent is at most 20 lines", () => {
  for (const file of ["typescript/src/index.ts", "rust/src/lib.rs"]) {
    const [agent] = readFileSync(join(root, "pkg/templates", file), "utf8").split("#[test]");
    assert.ok(agent.trimEnd().split("\n").length <= 20, file);
  }
});

test("a directory's name becomes one that every tool takes", async () => {
  for (const [directory, name] of [["Mon Café_2", "mon-cafe-2"], ["007", "agent-007"], ["旅行", "agent"], ["$& SOURCE", "source"]]) {
    await init(directory, "--rust");
    assert.ok(read(directory, "wrangler.toml").startsWith(`name = "${name}"\n`), directory);
    assert.ok(read(directory, "Cargo.toml").includes(`name = "${name}"\n`), directory);
  }
});

test("a project gets a2a-edge from this checkout, or from where it is told", async () => {
  const git = 'git = "https://host.example/a2a-edge.git"';
  writeFileSync(join(cwd, "a2a-edge.tgz"), "");
  const sources = [
    [[], `"a2a-edge": "file:${resolve(root, "pkg")}"`],
    [["--from", "0.2.0"], '"a2a-edge": "^0.2.0"'],
    [["--from", "a2a-edge.tgz"], `"a2a-edge": "file:${join(cwd, "a2a-edge.tgz")}"`],
    [["--rust"], `{ path = "${resolve(root, "crates/worker")}" }`],
    [["--rust", "--from", "0.2.0"], '{ version = "0.2.0" }'],
    [["--rust", "--from", "https://host.example/a2a-edge.git"], `{ ${git} }`],
    [["--rust", "--from", "git+https://host.example/a2a-edge.git#v1"], `{ ${git}, rev = "v1" }`],
    [["--rust", "--from", "git@host.example:me/a2a-edge.git"], '{ git = "ssh://git@host.example/me/a2a-edge.git" }'],
  ];
  for (const [index, [words, dependency]] of sources.entries()) {
    await init(`source-${index}`, ...words);
    assert.ok(read(`source-${index}`, words[0] === "--rust" ? "Cargo.toml" : "package.json").includes(dependency), dependency);
  }
});

test("it writes nothing over a file, or with a source that cannot work", async () => {
  mkdirSync(join(cwd, "taken"));
  writeFileSync(join(cwd, "taken/wrangler.toml"), "mine");
  writeFileSync(join(cwd, "packed.tgz"), "");
  for (const [words, problem] of [
    [["taken"], /wrangler\.toml already exists/],
    [["refused", "--template", "chatt"], /no template "chatt". Choose one of: typescript, rust, chat/],
    [["refused", "--template", "chat", "--rust"], /leave out --rust/],
    [["refused", "--from", "nowhere"], /"nowhere" is not a tarball/],
    [["refused", "--from", "https://host.example/a2a-edge.git"], /run `make pack`/],
    [["refused", "--rust", "--from", "packed.tgz"], /holds no Rust crates/],
  ]) {
    const { code, stderr } = await init(...words);
    assert.match(stderr, problem);
    assert.equal(code, 2);
  }
  assert.deepEqual([readdirSync(join(cwd, "taken")), existsSync(join(cwd, "refused"))], [["wrangler.toml"], false]);
});
