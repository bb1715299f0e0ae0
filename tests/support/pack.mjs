import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, globSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "./workerd.mjs";

const PACKAGE = join(root, "pkg");
const KEPT = join(root, "build/packed");

const npm = (cwd, ...command) => execFileSync("npm", [...command, "--loglevel=error"], { cwd, encoding: "utf8" });
const install = (cwd, ...packages) => npm(cwd, "install", "--no-audit", "--no-fund", "--prefer-offline", ...packages);
const copy = (from, to) => cpSync(from, to, { recursive: true, verbatimSymlinks: true });
const remove = (path) => rmSync(path, { recursive: true, force: true });

/**
 * Packs the built npm package and installs the tarball in a new project outside the checkout,
 * with any other `packages`. `load(specifier)` imports as that project would. `remove()` cleans up.
 */
export function installPacked({ packages = [] } = {}) {
  const directory = mkdtempSync(join(tmpdir(), "a2a-edge-packed-"));
  const digest = digestOfPackage();
  if (existsSync(join(KEPT, digest))) {
    copy(join(KEPT, digest), directory);
  } else {
    writeFileSync(join(directory, "package.json"), '{ "private": true, "type": "module" }');
    install(directory, join(directory, npm(directory, "pack", PACKAGE).trim().split("\n").at(-1)));
    keep(directory, digest);
  }
  if (packages.length > 0) install(directory, ...packages);
  writeFileSync(join(directory, "load.mjs"), "export default (specifier) => import(specifier);");
  return {
    directory,
    tarball: globSync("*.tgz", { cwd: directory }).map((name) => join(directory, name))[0],
    async load(specifier = "a2a-edge") {
      const loader = await import(pathToFileURL(join(directory, "load.mjs")));
      return loader.default(specifier);
    },
    remove: () => remove(directory),
  };
}

function digestOfPackage() {
  const hash = createHash("sha256");
  for (const name of globSync(["**/*", "**/.*"], { cwd: PACKAGE }).sort()) {
    const path = join(PACKAGE, name);
    const status = statSync(path);
    if (status.isFile()) hash.update(`${name} ${status.mode} ${status.size}\n`).update(readFileSync(path));
  }
  return hash.digest("hex");
}

/** npm takes seconds, so its work is kept until a file of the package changes. Other test files may be doing the same. */
function keep(project, digest) {
  mkdirSync(KEPT, { recursive: true });
  for (const name of globSync("*", { cwd: KEPT })) if (!name.startsWith(digest)) remove(join(KEPT, name));
  const draft = mkdtempSync(join(KEPT, digest));
  copy(project, draft);
  try {
    renameSync(draft, join(KEPT, digest));
  } catch (error) {
    if (error.code !== "ENOTEMPTY") throw error;
    remove(draft);
  }
}
