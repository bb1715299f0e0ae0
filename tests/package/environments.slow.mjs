// The environments that take minutes to install. `make test-environments` runs this.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { launchChromium } from "../support/chromium.mjs";
import { startWorkerd } from "../support/workerd.mjs";
import { fixtureProject, outputOf, startServer } from "./support/pages.mjs";

const TEXT = "0 1 2 ";
const run = promisify(execFile);

const project = fixtureProject({ packages: ["next@16", "react@19", "react-dom@19"] });
const [server, browser] = await Promise.all([startWorkerd(), launchChromium()]);
after(() => Promise.all([server.stop(), browser.close(), project.remove()]));
const agent = `${server.url}/open`;

test("Node 20", async () => {
  const node = process.env.NODE20;
  assert.ok(node, "NODE20 must name a Node 20 binary");
  assert.match((await run(node, ["--version"])).stdout, /^v20\./);
  assert.equal((await run(node, ["node.js", agent], { cwd: project.directory })).stdout, TEXT);
  const command = project.at("node_modules/.bin/a2a-edge");
  assert.equal((await run(node, [command, "send", agent, "chunks 3 1 2"])).stdout, `${TEXT}\n`);
});

for (const bundler of ["--turbopack", "--webpack"]) {
  test(`Next.js ${bundler}: a prerendered page with the hook, and a route handler`, async (t) => {
    const next = project.at("node_modules/.bin/next");
    const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1", NO_COLOR: "1" };
    const options = { cwd: project.at("next"), env };
    await run(process.execPath, [next, "build", bundler], options);
    const url = await startServer(t, [next, "start", "--hostname=127.0.0.1", "--port=0"], options);
    assert.equal(await outputOf(t, browser, `${url}/?agent=${agent}`), TEXT);
    assert.equal(await (await fetch(`${url}/api?agent=${agent}`)).text(), TEXT);
  });
}
