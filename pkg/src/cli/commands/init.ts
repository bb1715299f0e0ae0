import { existsSync, mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { UsageError, command } from "../support/command.js";
import { EXIT } from "../support/exit.js";
import { print } from "../support/output.js";
import { PACKAGE_ROOT, cargoSource, npmSource, ownSource, readSource } from "../support/source.js";

export default command({
  usage: "init [DIRECTORY]",
  summary: "Write a new agent's project, ready for wrangler",
  operands: [0, 1],
  options: {
    rust: { about: "In Rust, not TypeScript" },
    from: { value: "SOURCE", about: "Where it gets a2a-edge: a checkout, a version, a tarball, or for Rust a git URL" },
  },
  async run([given = "my-agent"], { rust, from }) {
    const directory = resolve(given);
    const source = from === undefined ? ownSource() : readSource(from, process.cwd());
    const dependency = rust ? cargoSource(source) : JSON.stringify(npmSource(source));
    const files = readTemplate(rust ? "rust" : "typescript").map(({ path, text }) => ({
      path: join(directory, path),
      text: text.replace(/my-agent|"SOURCE"|SOURCE/g, (blank) => (blank === "my-agent" ? nameOf(directory) : dependency)),
    }));
    const taken = files.find(({ path }) => existsSync(path));
    if (taken) throw new UsageError(`${taken.path} already exists, so nothing was written. Name a new directory`);
    for (const { path, text } of files) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    }
    const move = directory === process.cwd() ? [] : [`cd ${/^[\w./-]+$/.test(given) ? given : JSON.stringify(given)}`];
    const steps = [...move, "npm install", "npm test", "npx wrangler dev"].map((step) => `  ${step}`);
    print(`The agent is in ${join(given, rust ? "src/lib.rs" : "src/index.ts")}. Next:\n\n${steps.join("\n")}`);
    return EXIT.success;
  },
});

/** A leading underscore hides a file from npm, which drops `.gitignore`, and from cargo. */
function readTemplate(language: string): { path: string; text: string }[] {
  const root = join(PACKAGE_ROOT, "templates", language);
  return readdirSync(root, { recursive: true, encoding: "utf8" })
    .map((path) => join(root, path))
    .filter((file) => statSync(file).isFile())
    .map((file) => ({
      path: relative(root, file).replace(/^_gitignore$/, ".gitignore").replace(/^_/, ""),
      text: readFileSync(file, "utf8"),
    }));
}

/** A name that Cloudflare, npm and cargo all take. */
function nameOf(directory: string): string {
  const words = basename(directory).normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const name = (/^[a-z]/.test(words[0] ?? "") ? words : ["agent", ...words]).join("-");
  return name.slice(0, 54).replace(/-$/, "");
}
