import { startWorkerd } from "./workerd.mjs";

const WRAPPER = ["meter.js", "memories.js"].map(
  (name) => `(name = "${name}", esModule = embed "${name}"),`,
);

/** `startWorkerd`, with `read()` giving the counts of tests/workerd/meter.js since the last read. */
export async function startMetered(worker, options) {
  const edit = (config) => config.replace("modules = [", `$&${WRAPPER.join("")}`);
  const server = await startWorkerd(worker, { ...options, edit });
  return Object.assign(server, { read: async () => (await fetch(`${server.url}/meter`)).json() });
}
