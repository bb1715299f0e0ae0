import { spawn } from "node:child_process";
import { once } from "node:events";
import { stripVTControlCharacters } from "node:util";

/** Runs a command that ends in `wrangler dev` or `vite`, until it is ready. `kill()` is SIGKILL, to all of it. */
export async function startDev([command, ...words], options) {
  const child = spawn(command, words, { ...options, detached: true });
  const closed = once(child, "close");
  let log = "";
  const url = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => {
        log += text;
        const address = /(?:Ready on|Local:) +(http:\S+)\s/.exec(stripVTControlCharacters(log))?.[1];
        if (address) resolve(address);
      });
    }
    closed.then(() => reject(new Error(`${command} ended:\n${log}`)), reject);
  });
  return {
    url,
    log: () => log,
    async kill() {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
      await closed;
    },
  };
}
