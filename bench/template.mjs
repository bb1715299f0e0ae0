// The size of a Rust project as `a2a-edge init` writes it and wrangler builds it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, globSync, mkdtempDisposableSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { connect, textOf } from "a2a-edge";
import { startDev } from "../tests/agents/dev-server.mjs";
import { gzipped, workerBytes } from "../tests/support/sizes.mjs";
import { root } from "../tests/support/workerd.mjs";
import { table } from "./report.mjs";

export async function template() {
  using project = mkdtempDisposableSync(join(tmpdir(), "a2a-edge-bench-"));
  const cwd = project.path;
  // A target directory of its own keeps the dependencies for the next run.
  const env = { ...process.env, CARGO_TARGET_DIR: resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "template") };
  const run = (command, ...words) => execFileSync(command, words, { cwd, env, stdio: "pipe" });
  const { bin } = JSON.parse(readFileSync(join(root, "pkg/package.json"), "utf8"));
  run("node", join(root, "pkg", bin["a2a-edge"]), "init", ".", "--rust", "--from", root);
  // The installed wasm-bindgen command fits only the library version that the checkout locks.
  copyFileSync(join(root, "Cargo.lock"), join(cwd, "Cargo.lock"));
  run("npm", "install", "--no-audit", "--no-fund");
  const server = await startDev(["npx", "wrangler", "dev", "--ip", "127.0.0.1", "--port", "0"], { cwd, env });
  try {
    assert.equal(textOf(await (await connect(server.url)).send("Ada")), "Hello, Ada!");
  } finally {
    await server.kill();
  }
  const bytes = globSync(join(cwd, "build/*.{js,wasm}")).reduce((sum, path) => sum + gzipped(readFileSync(path)), 0);
  const row = table("Gzipped, kB", ["rust"]);
  row("A Rust project from `init`", { rust: bytes / 1000 });
  row("The scripted agent, built by the Makefile", { rust: workerBytes("bare") / 1000 });
}
