// Reads code out of the manual, and runs it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createTestHarness } from "wrangler";
import { root } from "../support/workerd.mjs";

export const read = (path) => readFileSync(join(root, path), "utf8");

/** The code blocks of a page of docs/. `language` is a pattern. */
export const blocksOf = (page, language) =>
  [...read(`docs/${page}.md`).matchAll(new RegExp(`^\`\`\`(?:${language})\\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code);

/** The page's blocks that begin with a file's name in a comment, by that name. */
export function filesOf(page) {
  const named = blocksOf(page, "\\w+").map((code) => [/^(?:\/\/|#|<!--) (\S*\.\w+)(?: -->)?\n/.exec(code)?.[1], code]);
  return Object.fromEntries(named.filter(([name]) => name));
}

// Without this, the harness asks Cloudflare for a sample of `request.cf`.
process.env.CLOUDFLARE_CF_FETCH_ENABLED ??= "false";

// The harness makes its Workers' outbound requests with this process's fetch.
const unguarded = globalThis.fetch;
globalThis.fetch = async (input, init) => {
  assert.match(new URL(input.url ?? input).hostname, /^(127\.0\.0\.1|localhost)$/, "A test may reach only this computer");
  return unguarded(input, init);
};

/** Starts Wrangler's test harness until the test ends, and gives it with its `url`. */
export async function serve(context, options) {
  const server = createTestHarness(options);
  context.after(() => server.close());
  const { url } = await server.listen();
  return Object.assign(server, { url: url.origin });
}
