import { setTimeout as sleep } from "node:timers/promises";

/** Waits for `check` to give something truthy, and gives that. */
export async function until(check, what = String(check)) {
  for (const deadline = Date.now() + 90_000; Date.now() < deadline; await sleep(50)) {
    const found = await check();
    if (found) return found;
  }
  throw new Error(`Gave up waiting for ${what}`);
}

export const stateOf = (task) => task.status.state.replace("TASK_STATE_", "");

export const statusText = (task) => task.status.message?.parts[0].text;

export const artifactNames = (task) => (task.artifacts ?? []).map((artifact) => artifact.name);

/** The task, once it has reached `state`. */
export function reaches(agent, id, state) {
  return until(async () => {
    const task = await agent.getTask(id);
    return stateOf(task) === state && task;
  }, `task ${id} to be ${state}`);
}

/** Starts a task, and gives its id without waiting for it. */
export async function start(agent, content, options) {
  return (await agent.send(content, { ...options, returnImmediately: true })).task.id;
}
