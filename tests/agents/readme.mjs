import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { root } from "../support/workerd.mjs";

/** The README's command that begins with `start`. */
export function readmeCommand(start) {
  const quoted = readFileSync(join(root, "README.md"), "utf8").matchAll(/`([^`\n]+)`/g);
  return [...quoted].map(([, text]) => text).find((text) => text.startsWith(start)) ?? assert.fail(`The README has no ${start}`);
}

/** A person's terminal: the checkout's commands are not on PATH, and npx installs nothing unasked. */
export const typingEnvironment = {
  ...process.env,
  NODE_TEST_CONTEXT: undefined,
  PATH: process.env.PATH.split(delimiter).filter((folder) => !folder.includes("node_modules")).join(delimiter),
  npm_config_yes: "false",
};
