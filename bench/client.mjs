// How fast each client reads a stream.
import { join } from "node:path";
import { launchChromium } from "../tests/support/chromium.mjs";
import { bundle } from "../tests/support/sizes.mjs";
import { medians, table } from "./report.mjs";

export async function client() {
  const row = table("The client in Chromium", ["peer", "ours"]);
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.addScriptTag({ content: bundle(`import "${join(import.meta.dirname, "client-page.mjs")}";`, "iife") });
    const devTools = await page.context().newCDPSession(page);
    await devTools.send("Performance.enable");
    // The CPU time of the page's thread, which other work on the machine does not add to.
    const seconds = async () =>
      (await devTools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value;
    for (const [recording, label] of [["text", "Text chunks"], ["mixed", "Mixed events with metadata"]]) {
      const rate = async (name) => {
        const started = await seconds();
        await page.evaluate((run) => globalThis.readEvents(...run), [name, recording]);
        const spent = (await seconds()) - started;
        return (await page.evaluate(() => globalThis.checkEvents())) / spent;
      };
      const rates = await medians({ peer: "peer", ours: "ours" }, rate, { runs: 15, warmUps: 5 });
      row(`${label} a second`, rates, { better: "more" });
    }
  } finally {
    await browser.close();
  }
}
