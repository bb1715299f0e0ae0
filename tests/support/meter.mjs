import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, startWorkerd } from "./workerd.mjs";

const WRAPPER = ["meter.js", "memories.js"].map(
  (name) => `(name = "${name}", esModule = embed "../../tests/workerd/${name}"),`,
);

/** `startWorkerd`, with `read()` giving the counts of tests/workerd/meter.js since the last read. */
export async function startMetered(worker, options) {
  const plain = readFileSync(join(root, `tests/workerd/${worker}.capnp`), "utf8");
  const config = join(root, `build/metered/${worker}.capnp`);
  mkdirSync(join(root, "build/metered"), { recursive: true });
  writeFileSync(
    config,
    plain.replace("shared.capnp", "../../tests/workerd/$&").replace("modules = [", `$&${WRAPPER.join("")}`),
  );
  const server = await startWorkerd(worker, { ...options, config });
  return Object.assign(server, { read: async () => (await fetch(`${server.url}/meter`)).json() });
}
