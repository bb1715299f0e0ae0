// What `a2a-edge init` says when the terminal's Node or Rust will not do. Scripts stand in for old versions.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { cli } from "../package/support/cli.mjs";

const home = mkdtempSync(join(tmpdir(), "a2a-edge-tools-"));
after(() => rmSync(home, { recursive: true }));

const rustc = (version, targetFolder) => `[ "$1" = --version ] && echo "rustc ${version} (abc 2026-01-01)" || echo ${targetFolder}`;

function install(folder, programs) {
  mkdirSync(folder, { recursive: true });
  for (const [name, script] of Object.entries(programs)) writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return folder;
}

async function adviceWith(programs, words = [], env = {}) {
  const cwd = mkdtempSync(join(home, "terminal-"));
  const { code, stderr } = await cli(["init", ...words], { cwd, env: { PATH: install(join(cwd, "bin"), programs), HOME: cwd, ...env } });
  assert.equal(code, 0);
  return stderr;
}

test("it names what is missing, with the remedy", async () => {
  const node = "echo v22.19.0";
  for (const [programs, words, advice] of [
    [{ node }, [], /^$/],
    [{ node, rustc: rustc("1.100.0", home) }, ["--rust"], /^$/],
    [{ node: "echo v22.9.0" }, [], /needs Node 22\.19 or later, and this is 22\.9\.0\. Install Node/],
    [{ node }, ["--rust"], /Rust is not installed.*rustup\.rs/],
    [{ node, rustc: rustc("1.85.0", home) }, ["--rust"], /this is 1\.85\.0\. Run: rustup update/],
    [{ node, rustc: rustc("1.91.0", "/nowhere") }, ["--rust"], /Run: rustup target add wasm32-unknown-unknown/],
  ]) {
    assert.match(await adviceWith(programs, words), advice);
  }
});

test("where make has installed a toolchain, it gives a line that puts that on PATH", async () => {
  const TOOLS = join(home, "Ada's $tools");
  install(join(TOOLS, "conda/bin"), { node: "echo v24.1.0" });
  const [line] = /export .*/.exec(await adviceWith({ node: "echo v20.20.2" }, [], { TOOLS }));
  assert.equal(execFileSync("sh", ["-c", `${line}; node --version`], { encoding: "utf8" }), "v24.1.0\n");
});
