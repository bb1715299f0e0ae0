import { cloudflareTest } from "@cloudflare/vitest-plugin";

// Whatever gets past the simulation goes no further.
const outboundService = () => new Response("The tests have no network", { status: 502 });

export default {
  plugins: [cloudflareTest({ wrangler: { configPath: "wrangler.toml" }, verbose: false, miniflare: { outboundService } })],
  test: { include: ["*.spec.mjs"], testTimeout: 60_000, silent: "passed-only" },
};
