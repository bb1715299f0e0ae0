// The npm package's public API at release 405b738. rust/lib.rs pins the crates'.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { root } from "../support/workerd.mjs";

const exported = JSON.parse(readFileSync(new URL("generated/npm-exports.json", import.meta.url), "utf8"));

test("today's declarations fit the release's, and its programs are still type-correct", () => {
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  const { status, stdout } = spawnSync(process.execPath, [tsc, "--project", import.meta.dirname], { encoding: "utf8" });
  assert.deepEqual([stdout, status], ["", 0]);
});

test("each entry still exports its values, in a page and in a Worker", () => {
  const uses = Object.entries(exported).flatMap(([entry, names], index) =>
    names.map((name) => `export { ${name} as ${name}${index} } from "${entry}";`),
  );
  for (const conditions of [[], ["workerd"]]) {
    // A missing export fails the build.
    const { errors } = buildSync({
      stdin: { contents: uses.join("\n"), resolveDir: root },
      bundle: true,
      format: "esm",
      conditions,
      external: ["cloudflare:*", "*.wasm", "react"],
      write: false,
    });
    assert.deepEqual(errors, []);
  }
});

test("the files that pages name are still there", () => {
  assert.ok(existsSync(new URL(import.meta.resolve("a2a-edge/client.wasm"))));
  const bundle = readFileSync(new URL("dist/a2a-edge.global.js", import.meta.resolve("a2a-edge/package.json")), "utf8");
  const A2A = new Function(`${bundle}; return A2A;`)();
  assert.deepEqual(exported["a2a-edge"].filter((name) => !A2A[name]), []);
});
