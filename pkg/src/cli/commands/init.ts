import { existsSync, mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { UsageError, command } from "../support/command.js";
import { EXIT } from "../support/exit.js";
import { print, tell } from "../support/output.js";
import { PACKAGE_ROOT, cargoSource, npmSource, ownSource, readSource } from "../support/source.js";
import { missingTools } from "../support/tools.js";

/** Where each has its agent, and the command that serves it. */
const TEMPLATES = new Map([
  ["typescript", { agent: "src/index.ts", serve: "npx wrangler dev" }],
  ["rust", { agent: "src/lib.rs", serve: "npx wrangler dev" }],
  ["chat", { agent: "agent/index.ts", serve: "npm run dev" }],
]);

export default command({
  usage: "init [DIRECTORY]",
  summary: "Write a new agent's project, ready for wrangler",
  operands: [0, 1],
  options: {
    template: { value: "NAME", about: "typescript (the default), rust, or chat: a React app with its agent" },
    rust: { about: "The same as --template rust" },
    from: { value: "SOURCE", about: "Where it gets a2a-edge: a checkout, a version, a tarball, or for Rust a git URL" },
  },
  async run([given = "my-agent"], { rust, template = rust ? "rust" : "typescript", from }) {
    const name = template.trim().toLowerCase();
    const chosen = TEMPLATES.get(name);
    if (!chosen) throw new UsageError(`There is no template "${template}". Choose one of: ${[...TEMPLATES.keys()].join(", ")}`);
    if (rust && name !== "rust") throw new UsageError(`The template ${name} is in TypeScript, so leave out --rust`);
    const directory = resolve(given);
    const source = from === undefined ? ownSource() : readSource(from, process.cwd());
    const dependency = name === "rust" ? cargoSource(source) : JSON.stringify(npmSource(source));
    const files = readTemplate(name).map(({ path, text }) => ({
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
    const steps = [...move, "npm install", "npm test", chosen.serve].map((step) => `  ${step}`);
    print(`The agent is in ${join(given, chosen.agent)}. Next:\n\n${steps.join("\n")}`);
    const missing = missingTools({ needsRust: name === "rust" });
    if (missing) tell(`\n${missing}`);
    return EXIT.success;
  },
});

/** A leading underscore hides a file from npm, which drops `.gitignore`, and from cargo. */
function readTemplate(name: string): { path: string; text: string }[] {
  const root = join(PACKAGE_ROOT, "templates", name);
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
