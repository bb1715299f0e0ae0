import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { installPacked } from "../../support/pack.mjs";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

/** A project outside the checkout that has the tarball installed and the fixtures copied in. */
export function fixtureProject(options) {
  const project = installPacked(options);
  cpSync(new URL("../fixtures", import.meta.url), project.directory, { recursive: true });
  return { ...project, at: (...path) => join(project.directory, ...path) };
}

/** Serves a directory on 127.0.0.1. */
export async function serveFiles(directory, headers = {}) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const body = await readFile(join(directory, pathname)).catch(() => undefined);
    const type = TYPES[extname(pathname)] ?? "application/json";
    response.writeHead(body ? 200 : 404, { "Content-Type": type, ...headers }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    stop: () => server.close().closeAllConnections(),
  };
}

/** Opens a page for one test, which fails if the page throws. */
export async function openPage(t, browser, url) {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(url);
  return page;
}

/** What the fixture at `url` puts in its `<output>`. */
export async function outputOf(t, browser, url) {
  return (await openPage(t, browser, url)).locator("output:not(:empty)").textContent();
}

/** Starts a Node program for one test, and gives the address that it prints. */
export async function startServer(t, command, options) {
  const child = spawn(process.execPath, command, { ...options, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  t.after(() => (child.kill(), exited));
  let printed = "";
  const address = new Promise((resolve) => {
    child.stdout.on("data", (text) => {
      const url = /(http:\/\/127\.0\.0\.1:\d+)\D/.exec((printed += text))?.[1];
      if (url) resolve(url);
    });
  });
  return Promise.race([address, exited.then(() => assert.fail(`It ended early:\n${printed}`))]);
}
