// `make test-templates`: each template outside the checkout, from each source. The git sources are
// the latest commit, not the working tree. `make dist` names in DIST the tarball and the crates that it has made.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { connect, textOf } from "a2a-edge";
import { root } from "../support/workerd.mjs";
import { startDev } from "./dev-server.mjs";
import { readmeCommand, typingEnvironment } from "./readme.mjs";

const outside = mkdtempSync(join(tmpdir(), "a2a-edge-templates-"));
after(() => rmSync(outside, { recursive: true, force: true }));

const folders = process.env.PATH.split(delimiter);
const onPath = (program) => folders.map((folder) => join(folder, program)).find((path) => existsSync(path));
const usual = {
  ...process.env,
  NODE_TEST_CONTEXT: undefined,
  NO_COLOR: "1",
  // Shared, so that the dependencies compile once.
  CARGO_TARGET_DIR: resolve(root, process.env.CARGO_TARGET_DIR ?? "target"),
  ESBUILD_BIN: onPath("esbuild"),
};

/** A PATH with Node and a shell, and nothing else. */
function withoutRust() {
  const bin = join(outside, "bin");
  mkdirSync(bin);
  for (const program of ["node", "npm", "npx", "sh"]) symlinkSync(onPath(program), join(bin, program));
  return { ...usual, PATH: bin };
}

async function run(cwd, [command, ...words], env = usual) {
  return (await promisify(execFile)(command, words, { cwd, env, maxBuffer: 1 << 26 })).stdout;
}

const { version } = JSON.parse(readFileSync(join(root, "pkg/package.json"), "utf8"));
const dist = process.env.DIST && resolve(root, process.env.DIST);
await run(outside, dist ? ["cp", join(dist, `a2a-edge-${version}.tgz`), "."] : ["npm", "pack", join(root, "pkg")]);
const npx = ["npx", "--yes", "--package", `./a2a-edge-${version}.tgz`, "a2a-edge"];
await run(outside, ["git", "clone", "--bare", root, "a2a-edge.git"]);
const gitUrl = pathToFileURL(join(outside, "a2a-edge.git")).href;

/** Installs a project, runs its test, streams a task under `wrangler dev`, and rehearses a deploy. */
async function check(name, env = usual) {
  const cwd = join(outside, name);
  await run(cwd, ["npm", "install", "--no-audit", "--no-fund"], env);
  assert.match(await run(cwd, ["npm", "test"], env), /\b[12] passed/);
  const server = await startDev(["npx", "wrangler", "dev", "--ip", "127.0.0.1", "--port", "0"], { cwd, env });
  try {
    const updates = await Array.fromAsync((await connect(server.url)).stream("Ada"));
    const chunks = updates.flatMap(({ event }) => event.artifactUpdate?.artifact.parts.map(({ text }) => text) ?? []);
    assert.deepEqual(chunks, ["Hello, ", "Ada", "!", "Hello, Ada!"]);
    assert.deepEqual([textOf(updates.at(-1).task), updates.at(-1).task.status.state], ["Hello, Ada!", "TASK_STATE_COMPLETED"]);
  } finally {
    await server.kill();
  }
  const rehearsal = await run(cwd, ["npx", "wrangler", "deploy", "--dry-run"], env);
  assert.match(rehearsal, /A2A_TASKS/);
  console.log(`${name}: ${/Total Upload.*/.exec(rehearsal)}`);
}

async function initRust(name, from) {
  await run(outside, [...npx, "init", name, "--rust", "--from", from]);
  // The installed wasm-bindgen command fits only the library version that the checkout locks.
  copyFileSync(join(root, "Cargo.lock"), join(outside, name, "Cargo.lock"));
}

test("TypeScript, from the checkout, by the README's commands", async () => {
  const cwd = join(outside, "my-agent");
  await run(root, ["sh", "-c", readmeCommand("npx a2a-edge init").replace("../my-agent", cwd)], typingEnvironment);
  const serve = `${readmeCommand("npm install &&")} --ip 127.0.0.1 --port 0`;
  const server = await startDev(["sh", "-c", serve], { cwd, env: typingEnvironment });
  try {
    assert.equal(textOf(await (await connect(server.url)).send("Ada")), "Hello, Ada!");
  } finally {
    await server.kill();
  }
});

test("TypeScript, from the tarball, with no Rust on PATH", async () => {
  const env = withoutRust();
  await run(outside, [...npx, "init", "from-tarball"], env);
  await check("from-tarball", env);
});

test("Rust, from the packaged crates", async () => {
  const crates = ["core", "client", "server", "worker"].map((name) => `a2a-edge-${name}`);
  if (!dist) await run(root, ["cargo", "package", "--no-verify", "--allow-dirty", ...crates.flatMap((name) => ["--package", name])]);
  for (const name of crates) await run(outside, ["tar", "xmf", join(dist ?? join(usual.CARGO_TARGET_DIR, "package"), `${name}-${version}.crate`)]);
  await initRust("from-crates", version);
  // Stands in for publishing them.
  const patches = crates.map((name) => `${name} = { path = "../${name}-${version}" }\n`).join("");
  writeFileSync(join(outside, "from-crates/Cargo.toml"), `\n[patch.crates-io]\n${patches}`, { flag: "a" });
  await check("from-crates");
});

test("Rust, from a git URL", async () => {
  await initRust("from-git", gitUrl);
  await check("from-git");
});

test("the npm package installs from a git URL, by the manual's command", async () => {
  const cwd = join(outside, "installed");
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), "{}");
  const [command] = /^git clone URL .*/m.exec(readFileSync(join(root, "docs/deploying.md"), "utf8"));
  await run(cwd, ["sh", "-c", command.replace("URL", gitUrl)]);
  assert.ok(existsSync(join(cwd, "node_modules/a2a-edge/dist/generated/worker/engine_bg.wasm")));
  await run(cwd, ["npx", "--no", "a2a-edge", "init", "agent"]);
  const { dependencies } = JSON.parse(readFileSync(join(cwd, "agent/package.json"), "utf8"));
  assert.ok(dependencies["a2a-edge"].endsWith(`/a2a-edge/build/a2a-edge-${version}.tgz`));
});
