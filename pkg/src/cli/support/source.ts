// Where a new project gets a2a-edge from.
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { UsageError } from "./command.js";

export const PACKAGE_ROOT = resolve(fileURLToPath(new URL("../../..", import.meta.url)));

export type Source =
  | { kind: "version"; version: string }
  | { kind: "tarball" | "checkout"; path: string }
  | { kind: "git"; url: string; revision: string | undefined };

const isCheckout = (path: string) => existsSync(join(path, "crates/worker/Cargo.toml"));
const manifestAt = (path: string) => JSON.parse(readFileSync(join(path, "package.json"), "utf8"));

/** Wherever this copy came from, so that a project never names a registry that lacks it. */
export function ownSource(): Source {
  const parent = dirname(PACKAGE_ROOT);
  if (isCheckout(parent)) return { kind: "checkout", path: parent };
  // npx, too, installs into a project, whose manifest says what was asked for.
  const project = dirname(parent);
  if (basename(parent) === "node_modules" && existsSync(join(project, "package.json"))) {
    const { dependencies, devDependencies } = manifestAt(project);
    const asked: string = dependencies?.["a2a-edge"] ?? devDependencies?.["a2a-edge"] ?? "";
    if (asked.startsWith("file:")) return readSource(asked, project);
  }
  return { kind: "version", version: manifestAt(PACKAGE_ROOT).version };
}

/** `text` is as a person or npm writes it. Paths are relative to `base`. */
export function readSource(text: string, base: string): Source {
  if (/^\d+\.\d+\.\d+(-[\w.]+)?$/.test(text)) return { kind: "version", version: text };
  const [address = "", revision] = text
    .replace(/^github:([^#]+?)(\.git)?(?=#|$)/, "https://github.com/$1.git")
    .replace(/^(git@[^:/]+):/, "ssh://$1/")
    .split("#");
  if (/^(git\+\w+|git|https?|ssh|file):\/\//.test(address) && !address.endsWith(".tgz")) {
    return { kind: "git", url: address.replace(/^git\+/, ""), revision };
  }
  const path = text.startsWith("file://") ? fileURLToPath(text) : resolve(base, text.replace(/^file:/, ""));
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) return { kind: "tarball", path };
  const checkout = [path, dirname(path)].find((place) => existsSync(path) && isCheckout(place));
  if (checkout) return { kind: "checkout", path: checkout };
  throw new UsageError(`"${text}" is not a tarball or a checkout of a2a-edge, a git URL or a version`);
}

export function npmSource(source: Source): string {
  switch (source.kind) {
    case "version":
      return `^${source.version}`;
    case "tarball":
      return `file:${source.path}`;
    case "checkout":
      return `file:${join(source.path, "pkg")}`;
    case "git":
      // Given a subdirectory of a repository, npm installs its root instead.
      throw new UsageError("npm cannot install a2a-edge from git. Clone it, run `make pack`, and give --from the tarball");
  }
}

/** The inside of a dependency's table. A JSON string is a TOML string too. */
export function cargoSource(source: Source): string {
  const entry = (key: string, value: string) => `${key} = ${JSON.stringify(value)}`;
  switch (source.kind) {
    case "version":
      return entry("version", source.version);
    case "checkout":
      return entry("path", join(source.path, "crates/worker"));
    case "git":
      return entry("git", source.url) + (source.revision ? `, ${entry("rev", source.revision)}` : "");
    case "tarball":
      throw new UsageError("A tarball holds no Rust crates. Add --from with a git URL or a checkout of a2a-edge");
  }
}
