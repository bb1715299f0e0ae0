import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { root } from "../../support/workerd.mjs";

// Node would spend a third of a short command's time optimising the wasm of its own HTTP parser.
const UNOPTIMISED = ["--no-wasm-tier-up", "--no-wasm-dynamic-tiering"];

/**
 * Starts the command line. `result` is `{ code, stdout, stderr }` once it ends, and
 * `says(pattern)` gives the first match in what it has printed.
 */
export function startCli(words, { input = "", env, cwd } = {}) {
  const child = spawn(process.execPath, [...UNOPTIMISED, join(root, "pkg/dist/cli/main.js"), ...words], { cwd, env: { ...env } });
  child.stdin.end(input);
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (printed[name] += text));
  const result = once(child, "close").then(([code]) => ({ code, ...printed }));
  const says = (pattern) =>
    new Promise((resolve, reject) => {
      const look = () => {
        const match = pattern.exec(printed.stdout + printed.stderr);
        if (match) resolve(match);
      };
      look();
      for (const stream of [child.stdout, child.stderr]) stream.on("data", look);
      result.then(() => reject(new Error(`It ended without ${pattern}:\n${printed.stderr}`)));
    });
  return { child, result, says };
}

export const cli = (words, options) => startCli(words, options).result;

export const jsonLines = ({ stdout }) => stdout.trimEnd().split("\n").map((line) => JSON.parse(line));
