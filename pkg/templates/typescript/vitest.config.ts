import { cloudflareTest } from "@cloudflare/vitest-plugin";
import { defineConfig } from "vitest/config";

export default defineConfig({
  // With `verbose`, workerd reports each object that a simulation stops as an error.
  plugins: [cloudflareTest({ wrangler: { configPath: "wrangler.toml" }, verbose: false })],
  test: { silent: "passed-only" },
});
