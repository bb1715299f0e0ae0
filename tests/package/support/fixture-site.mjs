import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { serveFiles } from "./pages.mjs";

/** Serves a fixture as a page. React is its development build, where StrictMode does its double work. */
export async function serveFixture(fixture, markup = "") {
  const directory = mkdtempSync(join(tmpdir(), "a2a-edge-react-"));
  const entry = fileURLToPath(new URL(`../fixtures/${fixture}`, import.meta.url));
  await build({ entryPoints: [entry], outfile: join(directory, "page.js"), bundle: true });
  const html = `<!doctype html><meta charset="utf-8"><main>${markup}</main><script src="page.js"></script>`;
  writeFileSync(join(directory, "index.html"), html);
  const site = await serveFiles(directory);
  return {
    url: `${site.url}/index.html`,
    stop() {
      site.stop();
      rmSync(directory, { recursive: true });
    },
  };
}
