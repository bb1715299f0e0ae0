// From opening a page with an empty cache, on a slow connection, to the first chunk of an answer.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { launchChromium } from "../tests/support/chromium.mjs";
import { root } from "../tests/support/workerd.mjs";
import { medians, table } from "./report.mjs";
import { withServers } from "./sides.mjs";

const CONNECTION = { offline: false, latency: 150, downloadThroughput: 1.6e6 / 8, uploadThroughput: 750e3 / 8 };

const OFFICIAL = `
  import { SendMessageRequest } from "@a2a-js/sdk";
  import { ClientFactory } from "@a2a-js/sdk/client";
  const client = await new ClientFactory().createFromUrl(location.origin + "/open/");
  const message = { messageId: crypto.randomUUID(), role: "ROLE_USER", parts: [{ text: "chunks 3 20 1" }] };
  for await (const { payload } of client.sendMessageStream(SendMessageRequest.fromJSON({ message }))) {
    if (payload.$case === "artifactUpdate") show(payload.value.artifact.parts[0].content.value);
  }`;

const OURS = `
  import { connect } from "a2a-edge";
  const agent = await connect(location.origin + "/open/");
  for await (const { event } of agent.stream("chunks 3 20 1")) {
    if (event.artifactUpdate) show(event.artifactUpdate.artifact.parts[0].text);
  }`;

const PAGE = `<!doctype html><link rel="icon" href="data:,">
  <script>const shown = []; function show(text) { shown.push({ text, at: performance.now() }); }</script>
  <script type="module" src="/stdin.js"></script>`;

/** Serves the page of `script` gzipped, and on the same origin the agent of `server`. */
async function serve(script, server) {
  const options = { format: "esm", bundle: true, splitting: true, minify: true, write: false, outdir: "/" };
  const { outputFiles } = buildSync({ stdin: { contents: script, resolveDir: root }, ...options });
  const files = new Map([{ path: "/", contents: PAGE }, ...outputFiles].map(({ path, contents }) => [path, gzipSync(contents, { level: 9 })]));
  const site = createServer((incoming, outgoing) => {
    const { url, method } = incoming;
    if (files.has(url)) {
      const type = url === "/" ? "text/html" : "text/javascript";
      return outgoing.writeHead(200, { "Content-Type": type, "Content-Encoding": "gzip" }).end(files.get(url));
    }
    const headers = { ...incoming.headers, authorization: "Bearer alice-key" };
    const relay = (answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
    incoming.pipe(request(server.url + url, { method, headers, agent: false }, relay));
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
  return site;
}

async function firstChunk(browser, site) {
  // Each new page has a cache of its own.
  const page = await browser.newPage();
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Network.enable");
  await devTools.send("Network.emulateNetworkConditions", CONNECTION);
  await page.goto(`http://127.0.0.1:${site.address().port}/`);
  await page.waitForFunction("shown.length === 3", undefined, { polling: 100 });
  const shown = await page.evaluate("shown");
  await page.close();
  assert.deepEqual(shown.map(({ text }) => text), ["0", "1", "2"]);
  return shown[0].at;
}

export function page() {
  const row = table("A cold page at 1.6 Mbit/s and 150 ms");
  return withServers(async (servers) => {
    const browser = await launchChromium();
    const sites = {};
    try {
      for (const [side, server] of Object.entries(servers)) {
        sites[side] = await serve(side === "peer" ? OFFICIAL : OURS, server);
      }
      const times = await medians(sites, (site) => firstChunk(browser, site), { runs: 5, warmUps: 1 });
      row("Time to the first chunk, ms", times, { better: "less" });
    } finally {
      await browser.close();
      for (const site of Object.values(sites)) site.close();
    }
  });
}
