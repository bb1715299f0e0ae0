// What the clients are measured on, and the sizes. Ours is one client, shown in the Rust column.
import { join } from "node:path";
import { launchChromium } from "../tests/support/chromium.mjs";
import { bundle, clientBytes, gzipped, typescriptWorkerBytes, workerBytes } from "../tests/support/sizes.mjs";
import { mediansInTurn, row } from "./report.mjs";

export async function client() {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.addScriptTag({ content: bundle(`import "${join(import.meta.dirname, "client-page.mjs")}";`, "iife") });
    const rate = (name) => page.evaluate((name) => globalThis.eventsPerSecond(name), name);
    const { peer, ours } = await mediansInTurn(["peer", "ours"], rate, 15, 5);
    row("Client in Chromium, events a second", { peer, rust: ours }, { better: "more" });
  } finally {
    await browser.close();
  }
}

export function sizes() {
  const inKilobytes = { pick: (bytes) => bytes / 1000, better: "less" };
  const peer = gzipped(bundle('export { ClientFactory } from "@a2a-js/sdk/client";'));
  row("Client download, `a2a-edge/slim` and `client.wasm`, kB gzipped", { peer, rust: clientBytes() }, inKilobytes);
  const whole = gzipped(bundle('export { connect } from "a2a-edge";'));
  row("Client download, default entry, kB gzipped", { peer, rust: whole }, inKilobytes);
  const workers = { peer: workerBytes("peer"), rust: workerBytes("bare"), typescript: typescriptWorkerBytes() };
  row("Worker bundle, kB gzipped", workers, inKilobytes);
  row("Worker bundle with the analyst and the chat agent, kB gzipped", { rust: workerBytes("agent") }, { pick: inKilobytes.pick });
}
