// a2a-edge/grpc-web where there are no trailers: on a page of another origin, and in a Worker.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { build } from "esbuild";
import { fixtureProject, outputOf, serveFiles, startServer } from "../package/support/pages.mjs";
import { launchHeadlessShell } from "../support/chromium.mjs";
import { root, startWorkerd } from "../support/workerd.mjs";

const project = fixtureProject();
const [server, browser, site] = await Promise.all([startWorkerd(), launchHeadlessShell(), serveFiles(project.directory)]);
after(() => Promise.all([server.stop(), browser.close(), site.stop(), project.remove()]));
const query = `?agent=${server.url}/open`;

async function bundlesCodec(entry) {
  const { metafile } = await build({ entryPoints: [project.at(entry)], outfile: project.at("bundle.js"), bundle: true, metafile: true });
  return Object.keys(metafile.inputs).some((path) => path.includes("generated/grpc-web"));
}

test("a page streams over it, and no other page downloads it", async (t) => {
  assert.deepEqual([await bundlesCodec("page.js"), await bundlesCodec("grpc-web.js")], [false, true]);
  assert.equal(await outputOf(t, browser, `${site.url}/bundled.html${query}`), "0 1 2 ");
});

test("a Worker streams over it", async (t) => {
  const options = ["--compatibility-date=2026-12-01", "--ip=127.0.0.1", "--port=0", "--inspector-port=0"];
  const command = [join(root, "node_modules/.bin/wrangler"), "dev", "grpc-web.js", ...options];
  const url = await startServer(t, command, { cwd: project.directory, env: { ...process.env, NO_COLOR: "1" } });
  assert.equal(await (await fetch(`${url}/${query}`)).text(), "0 1 2 ");
});
