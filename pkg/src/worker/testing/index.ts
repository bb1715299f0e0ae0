// Tests an agent under Cloudflare's Vitest integration: skips time, crashes objects and mocks other agents.
export type { MockAgent } from "./mocks.js";
export { simulate, type SimulatedWorker, type Simulation, type SimulationOptions } from "./simulation.js";
