#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { UsageError, table, type Command } from "./support/command.js";
import { EXIT, exitCodeOf } from "./support/exit.js";
import { print, tell } from "./support/output.js";

/** Each command is a file of commands/, loaded when it is asked for. */
const COMMANDS: Record<string, () => Promise<{ default: Command }>> = {
  card: () => import("./commands/card.js"),
  send: () => import("./commands/send.js"),
  task: () => import("./commands/task.js"),
  check: () => import("./commands/check.js"),
  operate: () => import("./commands/operate.js"),
  probe: () => import("./commands/probe.js"),
  init: () => import("./commands/init.js"),
  keygen: () => import("./commands/keygen.js"),
};

async function overview(): Promise<string> {
  const rows = Object.entries(COMMANDS).map(async ([name, load]) => [name, (await load()).default.summary] as const);
  const commands = table(await Promise.all(rows));
  return `Usage: a2a-edge COMMAND [options]\n\n${commands}\n\n\`a2a-edge COMMAND --help\` lists a command's options.`;
}

async function dispatch([name, ...words]: string[]): Promise<number> {
  if (name === undefined) throw new UsageError(`A command is needed.\n\n${await overview()}`);
  if (["--help", "-h", "help"].includes(name)) {
    print(await overview());
  } else if (name === "--version") {
    print(JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8")).version);
  } else {
    const load = Object.hasOwn(COMMANDS, name) && COMMANDS[name];
    if (!load) throw new UsageError(`There is no command "${name}".\n\n${await overview()}`);
    return (await load()).default.run(words);
  }
  return EXIT.success;
}

// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit(EXIT.success);
});

process.exitCode = await dispatch(process.argv.slice(2)).catch((error: Error & { code?: string }) => {
  tell(`a2a-edge: ${error.message}${error.name === "A2AError" ? ` (${error.code})` : ""}`);
  return exitCodeOf(error);
});
