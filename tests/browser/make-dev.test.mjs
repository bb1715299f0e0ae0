import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { globSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { stripVTControlCharacters } from "node:util";
import { launchChromium } from "../support/chromium.mjs";
import { root } from "../support/workerd.mjs";
import { reaches, send } from "./chat.mjs";

/** Runs `make dev` on a free port until the test ends, and gives the address that it prints. */
function makeDev(t) {
  const state = mkdtempSync(join(tmpdir(), "a2a-edge-dev-"));
  const make = spawn("make", ["dev", "PORT=0", `STATE=${state}`], { cwd: root, detached: true });
  const closed = once(make, "close");
  t.after(async () => {
    if (make.exitCode === null) process.kill(-make.pid, "SIGTERM");
    await closed;
    rmSync(state, { recursive: true, force: true });
  });
  let log = "";
  return new Promise((resolve, reject) => {
    for (const stream of [make.stdout, make.stderr]) {
      stream.on("data", (text) => {
        log += text;
        const address = /Ready on (http:\S+)\s/.exec(stripVTControlCharacters(log))?.[1];
        if (address) resolve(address);
      });
    }
    closed.then(() => reject(new Error(`make dev ended:\n${log}`)), reject);
  });
}

test("make dev serves a page that analyses this repository's manifests", async (t) => {
  const address = await makeDev(t);
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(address);

  await send(page, "What does my project depend on?");
  await reaches(page, "Needs input");

  const inRoot = (pattern) => globSync(pattern, { cwd: root }).map((path) => join(root, path));
  const crates = inRoot("crates/*/Cargo.toml");
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Attach files" }).click();
  await (await chooser).setFiles([...inRoot(["Cargo.toml", "package.json", "pkg/package.json"]), ...crates]);
  await send(page, "");
  await reaches(page, "Completed");

  const report = page.getByRole("region", { name: "report" });
  await report.getByRole("heading", { name: "Project analysis" }).waitFor();
  await report.locator("[aria-busy=false]").waitFor();
  const text = await report.innerText();
  const dependencies = page.getByRole("region", { name: "dependencies" });
  await dependencies.getByText(/^JSON, /).click();
  const graph = JSON.parse(await dependencies.locator("pre").textContent());
  const crateNames = crates.map((path) => /^name = "(.+)"/m.exec(readFileSync(path, "utf8"))[1]);
  for (const name of ["a2a-edge", "a2a-edge-core", ...crateNames]) {
    assert.ok(text.includes(name), `the report names ${name}`);
    assert.ok(graph.packages.some((found) => found.name === name), `the graph has ${name}`);
  }
  assert.match(text, /wrangler/);
});

test("make dev refuses an oversized request with 413, and serves the next", async (t) => {
  const address = await makeDev(t);
  const card = await (await fetch(`${address}/.well-known/agent-card.json`)).json();
  const { url } = card.supportedInterfaces.find(({ protocolBinding }) => protocolBinding === "JSONRPC");
  const post = (text) => {
    const message = { messageId: crypto.randomUUID(), role: "ROLE_USER", parts: [{ text }] };
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "SendMessage", params: { message } });
    return fetch(url, { method: "POST", headers: { "content-type": "application/json", "a2a-version": "1.0" }, body });
  };
  for (const megabytes of [9, 20, 9]) {
    const refused = await post("x".repeat(megabytes * 1e6));
    assert.equal(refused.status, 413, await refused.text());
    const { result } = await (await post("Hello")).json();
    assert.equal(result.task.status.state, "TASK_STATE_INPUT_REQUIRED");
  }
});
