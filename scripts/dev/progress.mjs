import { spawn } from "node:child_process";
import { once } from "node:events";
import { stripVTControlCharacters } from "node:util";

const REPORT_EVERY_MS = 10_000;
// Cargo draws its bar into a pipe only when told to.
const CARGO_BAR = { CARGO_TERM_PROGRESS_WHEN: "always", CARGO_TERM_PROGRESS_WIDTH: "80" };
const BAR = /^ *Building \[.*\] +(\d+)\/(\d+).*$/gm;

const running = new Map();

setInterval(() => {
  if (running.size > 0) say([...running].map(([job, progress]) => `${job}${progress}`).join("; "));
}, REPORT_EVERY_MS).unref();

export function say(text) {
  const seconds = Math.round(process.uptime());
  console.error(`[${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}] ${text}`);
}

/** Runs a command quietly, and counts it in the reports as `job`. Its output is shown if it fails. */
export async function run(job, command, ...words) {
  const child = spawn(command, words, { stdio: ["ignore", "pipe", "pipe"], env: { ...process.env, ...CARGO_BAR } });
  running.set(job, "");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (piece) => {
      const text = stripVTControlCharacters(piece);
      for (const [, done, total] of text.matchAll(BAR)) running.set(job, ` ${done} of ${total}`);
      output += text.replaceAll(BAR, "").replaceAll(/ *\r/g, "");
    });
  }
  const [status] = await once(child, "close").finally(() => running.delete(job));
  if (status !== 0) throw new Error(`${job} failed:\n${output}`);
}

/** As Promise.all, but it leaves nothing running when one fails. */
export async function together(...jobs) {
  await Promise.allSettled(jobs);
  await Promise.all(jobs);
}
