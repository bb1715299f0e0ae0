// Reads code out of the manual.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./workerd.mjs";

export const read = (path) => readFileSync(join(root, path), "utf8");

/** The code blocks of a page of docs/. `language` is a pattern. */
export const blocksOf = (page, language) =>
  [...read(`docs/${page}.md`).matchAll(new RegExp(`^\`\`\`(?:${language})\\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code);

/** The page's blocks that begin with a file's name in a comment, by that name. */
export function filesOf(page) {
  const named = blocksOf(page, "\\w+").map((code) => [/^(?:\/\/|#|<!--) (\S*\.\w+)(?: -->)?\n/.exec(code)?.[1], code]);
  return Object.fromEntries(named.filter(([name]) => name));
}
