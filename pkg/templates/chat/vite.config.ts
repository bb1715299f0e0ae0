import { cloudflare } from "@cloudflare/vite-plugin";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react(), cloudflare()],
  // Where a2a-edge is linked from a checkout, it would bring that checkout's copies.
  resolve: { dedupe: ["react", "ai"] },
});
