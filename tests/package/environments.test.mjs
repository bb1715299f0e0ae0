// The packed tarball, installed outside the checkout, streams a task in each environment.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import * as esbuild from "esbuild";
import * as vite from "vite";
import webpack from "webpack";
import { launchChromiumWithExtension, launchHeadlessShell } from "../support/chromium.mjs";
import { root, startWorkerd } from "../support/workerd.mjs";
import { closedUrl, serve } from "./support/http.mjs";
import { card } from "./support/mock-agent.mjs";
import { fixtureProject, openPage, outputOf, serveFiles, startServer } from "./support/pages.mjs";

const TEXT = "0 1 2 ";

const project = fixtureProject();
const [server, browser, site] = await Promise.all([
  startWorkerd(),
  launchHeadlessShell(),
  serveFiles(project.directory),
]);
after(() => Promise.all([server.stop(), browser.close(), site.stop(), project.remove()]));

const agent = `${server.url}/open`;
const pageText = (t, url) => outputOf(t, browser, `${url}?agent=${agent}`);
const tool = (name) => join(root, "node_modules/.bin", name);
const node = (...command) => promisify(execFile)(process.execPath, command, { cwd: project.directory });
const bundle = (entry, outfile, options) =>
  esbuild.build({ entryPoints: [project.at(entry)], outfile: project.at(outfile), bundle: true, ...options });

test("publint and arethetypeswrong pass", async () => {
  await node(tool("publint"), "run", project.tarball, "--strict");
  await node(tool("attw"), project.tarball, "--profile=esm-only", "--exclude-entrypoints=client.wasm");
});

test("the types hold for a strict project with no other package", async () => {
  const options = ["--strict", "--exactOptionalPropertyTypes", "--module", "nodenext", "--target", "es2022"];
  await node(tool("tsc"), "types.ts", "--noEmit", ...options);
});

test("Node, by import and by require", async () => {
  assert.equal((await node("node.js", agent)).stdout, TEXT);
  const required = `require("./stream.js").stream(require("a2a-edge"), "${agent}").then(console.log)`;
  assert.equal((await node("--eval", required)).stdout, `${TEXT}\n`);
});

test("the lazy entry loads the binary for the slim entry's Conversation too", async () => {
  const program = `const conversation = new (require("a2a-edge/slim").Conversation)(() => require("a2a-edge/lazy").connect("${agent}"));
    conversation.send("chunks 3 1 2").then((turn) => console.log(turn.text))`;
  assert.equal((await node("--eval", program)).stdout, `${TEXT}\n`);
});

test("the command line, through npx", async () => {
  const words = ["--no", "--offline", "a2a-edge", "send", agent, "chunks 3 1 2"];
  assert.equal((await promisify(execFile)("npx", words, { cwd: project.directory })).stdout, `${TEXT}\n`);
});

test("the slim entry says what it needs, and recovers from a wrong binary", async () => {
  const { connect, loadWasm } = await project.load("a2a-edge/slim");
  await assert.rejects(connect(agent), { code: "WASM_UNAVAILABLE", message: /loadWasm/ });
  await assert.rejects(loadWasm(new Uint8Array(8)), { code: "WASM_UNAVAILABLE" });
  loadWasm(readFileSync(project.at("node_modules/a2a-edge/dist/generated/client_bg.wasm")));
  assert.equal((await connect(card())).card.name, "Mock");
});

test("a script tag, classic or module", async (t) => {
  assert.equal(await pageText(t, `${site.url}/global.html`), TEXT);
  assert.equal(await pageText(t, `${site.url}/module.html`), TEXT);
});

test("esbuild", async (t) => {
  await bundle("page.js", "bundle.js", { minify: true });
  assert.equal(await pageText(t, `${site.url}/bundled.html`), TEXT);
});

test("webpack", async (t) => {
  const output = { path: project.directory, filename: "bundle.js" };
  const config = { mode: "production", context: project.directory, entry: "./page.js", output };
  const stats = await promisify(webpack)({ ...config, performance: false });
  assert.deepEqual([...stats.compilation.errors, ...stats.compilation.warnings], []);
  assert.equal(await pageText(t, `${site.url}/bundled.html`), TEXT);
});

test("Vite's dev server, with both entries", async (t) => {
  const options = { root: project.directory, logLevel: "error", server: { host: "127.0.0.1", port: 0 } };
  const dev = await vite.createServer({ ...options, optimizeDeps: { entries: ["index.html", "slim.html"] } });
  t.after(() => dev.close());
  const [url] = (await dev.listen()).resolvedUrls.local;
  assert.equal(await pageText(t, url), TEXT);
  assert.equal(await pageText(t, `${url}slim.html`), TEXT);
});

for (const page of ["index", "slim"]) {
  test(`Vite's build of the ${page} page, which carries the binary once`, async (t) => {
    const build = { outDir: page, rollupOptions: { input: project.at(`${page}.html`) } };
    await vite.build({ root: project.directory, base: "./", logLevel: "error", build });
    assert.equal(await pageText(t, `${site.url}/${page}/${page}.html`), TEXT);
    const gzipped = (...path) => gzipSync(readFileSync(project.at(...path)), { level: 9 }).length;
    const total = readdirSync(project.at(page, "assets")).reduce((sum, file) => sum + gzipped(page, "assets", file), 0);
    const binary = gzipped("node_modules/a2a-edge/dist/generated/client_bg.wasm");
    assert.ok(total < binary + 20_000, `${total} bytes, of which the binary has ${binary}`);
    t.diagnostic(`${total} bytes gzipped`);
  });
}

test("the lazy entry asks for the card while the client downloads, and only once", async (t) => {
  const build = { outDir: "lazy", rollupOptions: { input: project.at("lazy.html") } };
  await vite.build({ root: project.directory, base: "./", logLevel: "error", build });
  const page = await openPage(t, browser, "about:blank");
  const cards = [];
  page.on("request", (request) => request.url().endsWith("agent-card.json") && cards.push(request.url()));
  // The client is held back until the card has been asked for.
  const asked = page.waitForRequest(/agent-card\.json$/);
  await page.route(/assets\/(?!lazy)/, (route) => asked.then(() => route.continue()));
  await page.goto(`${site.url}/lazy/lazy.html?agent=${agent}`);
  assert.equal(await page.locator("output:not(:empty)").textContent(), TEXT);
  assert.deepEqual(cards, [`${agent}/.well-known/agent-card.json`]);

  await page.unrouteAll();
  await page.route(/assets\/(?!lazy)/, (route) => route.abort());
  await page.reload();
  assert.match(await page.locator("output:not(:empty)").textContent(), /^WASM_UNAVAILABLE: The client did not load/);
});

test("a Cloudflare Worker, with several requests at once and a limit that fits its memory", async (t) => {
  const options = ["--compatibility-date=2026-12-01", "--ip=127.0.0.1", "--port=0", "--inspector-port=0"];
  const env = { ...process.env, WRANGLER_SEND_METRICS: "false", CLOUDFLARE_CF_FETCH_ENABLED: "false", NO_COLOR: "1" };
  const url = await startServer(t, [tool("wrangler"), "dev", "worker.js", ...options], { cwd: project.directory, env });
  const texts = Array.from({ length: 12 }, async () => (await fetch(`${url}/?agent=${agent}`)).text());
  assert.deepEqual(await Promise.all(texts), Array(12).fill(TEXT));
  assert.equal(await (await fetch(url)).text(), `An event is larger than ${16 << 20} bytes`);
});

async function extensionText(t) {
  await bundle("extension/background.js", "extension/bundle.js", { format: "esm" });
  const context = await launchChromiumWithExtension(project.at("extension"));
  t.after(() => context.close());
  const worker = context.serviceWorkers()[0] ?? (await context.waitForEvent("serviceworker"));
  // The worker can be reached before its script has run.
  while (!(await worker.evaluate(() => "streamFrom" in globalThis)));
  return worker.evaluate((url) => globalThis.streamFrom(url), agent);
}

test("a Manifest V3 service worker", async (t) => {
  assert.equal(await extensionText(t), TEXT);
});

test("an extension's default policy blocks wasm, and the error says what to add", async (t) => {
  const manifest = JSON.parse(readFileSync(project.at("extension/manifest.json")));
  delete manifest.content_security_policy;
  writeFileSync(project.at("extension/manifest.json"), JSON.stringify(manifest));
  assert.match(await extensionText(t), /^WASM_UNAVAILABLE: .*add 'wasm-unsafe-eval'/);
});

test("so does a page's policy", async (t) => {
  const policy = { "Content-Security-Policy": "script-src 'self' 'unsafe-inline'" };
  const strict = await serveFiles(project.directory, policy);
  t.after(strict.stop);
  assert.match(await pageText(t, `${strict.url}/global.html`), /^WASM_UNAVAILABLE: .*add 'wasm-unsafe-eval'/);
});

test("in a browser, a key follows no redirect, and the error says why", async (t) => {
  const cors = { "Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*" };
  const moved = await serve(t, ({ method }) => ({ status: method === "OPTIONS" ? 204 : 307, headers: { ...cors, Location: "/new" } }));
  const supportedInterfaces = [{ url: moved.url, protocolBinding: "JSONRPC" }];
  const page = await openPage(t, browser, `${site.url}/global.html?agent=${agent}`);
  const message = await page.evaluate(async (card) => {
    const keyed = await globalThis.A2A.connect(card, { headers: { "X-Key": "secret" } });
    return keyed.getTask("t").catch((error) => error.message);
  }, card({ supportedInterfaces }));
  assert.match(message, /redirect, which these credentials may not follow/);
  assert.deepEqual(moved.requests.map(({ url }) => url), ["/", "/"]);
});

test("missing CORS, a stopped server and a wrong path each have their error, and a path needs no CORS", async (t) => {
  const supportedInterfaces = [{ url: agent, protocolBinding: "GRPC" }];
  writeFileSync(project.at("card.json"), JSON.stringify(card({ supportedInterfaces })));
  const closed = await serveFiles(project.directory);
  t.after(closed.stop);
  const blocked = await outputOf(t, browser, `${site.url}/global.html?agent=${closed.url}/card.json`);
  assert.match(blocked, new RegExp(`^NETWORK: .*CORS.*allow the origin ${site.url} `));
  const stopped = await outputOf(t, browser, `${site.url}/global.html?agent=${await closedUrl()}`);
  assert.match(stopped, /^NETWORK: .*is not running/);
  assert.doesNotMatch(stopped, /CORS/);
  const mistyped = await outputOf(t, browser, `${site.url}/global.html?agent=${agent}/typo`);
  assert.match(mistyped, /^DISCOVERY: .*path is probably wrong: there is an agent at .*\/open$/);
  const read = await outputOf(t, browser, `${site.url}/global.html?agent=/card.json`);
  assert.match(read, /^DISCOVERY: The card has no usable endpoint: GRPC/);
});
