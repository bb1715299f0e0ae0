// What the clients are measured on, and the sizes. Ours is one client, shown in the Rust column.
import { join } from "node:path";
import { launchChromium } from "../tests/support/chromium.mjs";
import { bundle, clientBytes, defaultEntryBytes, gzipped, lazyEntryBytes, typescriptWorkerBytes, workerBytes } from "../tests/support/sizes.mjs";
import { mediansInTurn, row } from "./report.mjs";

export async function client() {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.addScriptTag({ content: bundle(`import "${join(import.meta.dirname, "client-page.mjs")}";`, "iife") });
    const devTools = await page.context().newCDPSession(page);
    await devTools.send("Performance.enable");
    // The CPU time of the page's thread, which other work on the machine does not add to.
    const seconds = async () =>
      (await devTools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value;
    for (const recording of ["text", "mixed"]) {
      const rate = async (name) => {
        const started = await seconds();
        await page.evaluate((run) => globalThis.readEvents(...run), [name, recording]);
        const spent = (await seconds()) - started;
        return (await page.evaluate(() => globalThis.checkEvents())) / spent;
      };
      const { peer, ours } = await mediansInTurn(["peer", "ours"], rate, 15, 5);
      row(`Client in Chromium, ${recording} events a second`, { peer, rust: ours }, { better: "more" });
    }
  } finally {
    await browser.close();
  }
}

export function sizes() {
  const inKilobytes = { pick: (bytes) => bytes / 1000, better: "less" };
  const peer = gzipped(bundle('export { ClientFactory } from "@a2a-js/sdk/client";'));
  row("Client download, `a2a-edge/slim` and `client.wasm`, kB gzipped", { peer, rust: clientBytes() }, inKilobytes);
  row("Client download, default entry, kB gzipped", { peer, rust: defaultEntryBytes() }, inKilobytes);
  row("Client in the page's own bundle, `a2a-edge/lazy`, kB gzipped", { peer, rust: lazyEntryBytes() }, inKilobytes);
  const workers = { peer: workerBytes("peer"), rust: workerBytes("bare"), typescript: typescriptWorkerBytes() };
  row("Worker bundle, kB gzipped", workers, inKilobytes);
  row("Worker bundle with the analyst and the chat agent, kB gzipped", { rust: workerBytes("agent") }, { pick: inKilobytes.pick });
}
