import { startWorkerd } from "./workerd.mjs";

/** An edit of a Worker's configuration that puts a module of tests/workerd in front of it. */
export function wrapping(wrapper) {
  const modules = [wrapper, "memories.js"].map((name) => `(name = "${name}", esModule = embed "${name}"),`);
  return (config) => config.replace("modules = [", `$&${modules.join("")}`);
}

/** `startWorkerd`, with `read()` giving the counts of tests/workerd/meter.js since the last read. */
export async function startMetered(worker, options) {
  const server = await startWorkerd(worker, { ...options, edit: wrapping("meter.js") });
  return Object.assign(server, { read: async () => (await fetch(`${server.url}/meter`)).json() });
}
