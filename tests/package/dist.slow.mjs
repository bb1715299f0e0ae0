// What `make dist` has written to build/dist. tests/agents/templates.slow.mjs then installs and runs it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { root } from "../support/workerd.mjs";

const unpacked = mkdtempSync(join(tmpdir(), "a2a-edge-dist-"));
after(() => rmSync(unpacked, { recursive: true }));
for (const archive of readdirSync(join(root, "build/dist"))) execFileSync("tar", ["xmf", join(root, "build/dist", archive)], { cwd: unpacked });

const read = (...path) => readFileSync(join(unpacked, ...path), "latin1");
const manifest = JSON.parse(read("package/package.json"));
const crates = ["client", "core", "server", "worker"].map((name) => `a2a-edge-${name}-${manifest.version}`);

test("dist: the package and the four crates have one version, their metadata, a README and the licence", () => {
  assert.deepEqual(readdirSync(unpacked).sort(), [...crates, "package"]);
  for (const field of ["description", "license", "keywords", "engines"]) assert.ok(manifest[field], field);
  for (const crate of crates) {
    for (const field of ["description", "license", "readme", "keywords", "categories", "rust-version"]) {
      assert.match(read(crate, "Cargo.toml"), new RegExp(`^${field} = `, "m"), `${crate}: ${field}`);
    }
  }
  for (const folder of [...crates, "package"]) {
    assert.match(read(folder, "LICENSE"), /Apache License/, folder);
    assert.ok(existsSync(join(unpacked, folder, "README.md")), folder);
  }
});

test("dist: no file holds a path of the builder's", () => {
  const paths = [root, join(homedir(), "/"), process.env.CARGO_HOME, process.env.TOOLS].filter(Boolean);
  const files = readdirSync(unpacked, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  assert.ok(files.some(({ name }) => name === "engine_bg.wasm"));
  const guilty = files.map(({ parentPath, name }) => join(parentPath, name)).filter((file) => {
    const text = readFileSync(file, "latin1");
    return paths.some((path) => text.includes(path));
  });
  assert.deepEqual(guilty, []);
});
