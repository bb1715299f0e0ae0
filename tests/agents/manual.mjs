// Runs the manual's agents under Wrangler.
import assert from "node:assert/strict";
import { createTestHarness } from "wrangler";
import "../support/workerd.mjs"; // For its guard on egress.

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
