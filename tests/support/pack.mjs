import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "./workerd.mjs";

/**
 * Packs the built npm package and installs the tarball in a new project outside the checkout,
 * with any other `packages`. `load(specifier)` imports as that project would. `remove()` cleans up.
 */
export function installPacked({ packages = [] } = {}) {
  const directory = mkdtempSync(join(tmpdir(), "a2a-edge-packed-"));
  const npm = (...command) =>
    execFileSync("npm", [...command, "--loglevel=error"], { cwd: directory, encoding: "utf8" });
  writeFileSync(join(directory, "package.json"), '{ "private": true, "type": "module" }');
  writeFileSync(join(directory, "load.mjs"), "export default (specifier) => import(specifier);");
  const tarball = join(directory, npm("pack", join(root, "pkg")).trim().split("\n").at(-1));
  npm("install", "--no-audit", "--no-fund", "--prefer-offline", tarball, ...packages);
  return {
    directory,
    tarball,
    async load(specifier = "a2a-edge") {
      const loader = await import(pathToFileURL(join(directory, "load.mjs")));
      return loader.default(specifier);
    },
    remove: () => rmSync(directory, { recursive: true, force: true }),
  };
}
