// The servers that are compared.
import { startMetered } from "../tests/support/meter.mjs";
import { startWorkerd } from "../tests/support/workerd.mjs";

const WORKERS = { peer: "peer", agentsSdk: "agents-sdk", rust: "scripted", typescript: "scripted-ts" };

/** Gives `measure(servers)`, with a new workerd for each of `sides`. `prepare(directory, side)` may fill its storage. */
export async function withServers(measure, { sides = ["peer", "rust", "typescript"], metered, prepare } = {}) {
  const servers = {};
  try {
    for (const side of sides) {
      const options = { prepare: (directory) => prepare?.(directory, side) };
      servers[side] = await (metered ? startMetered : startWorkerd)(WORKERS[side], options);
    }
    return await measure(servers);
  } finally {
    for (const server of Object.values(servers)) await server.stop();
  }
}

/** The result of `measure(server, side)` for each of `servers`, one after another. */
export async function eachOf(servers, measure) {
  const results = {};
  for (const [side, server] of Object.entries(servers)) results[side] = await measure(server, side);
  return results;
}

/** The result of `work`, with what the meter of `server` counted meanwhile. */
export async function counting(server, work) {
  await server.read();
  return { ...(await work()), ...(await server.read()) };
}
