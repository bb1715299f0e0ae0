// The engine imports this module, to find its agents each time that it starts.
import type { MountedAgent } from "./agent.js";

let agents: MountedAgent[] | undefined;

export function mountedAgents(): MountedAgent[] | undefined {
  return agents;
}

export function setMountedAgents(mounted: MountedAgent[]): void {
  agents = mounted;
}
