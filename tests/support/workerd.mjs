import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import workerd from "workerd";

export const root = fileURLToPath(new URL("../..", import.meta.url));

// Every Wrangler, Vite and Vitest that a test starts inherits this.
process.env.MINIFLARE_WORKERD_PATH = join(root, "tests/support/loopback/workerd.sh");

/**
 * Starts a built Worker ("scripted" or "agent") on bare workerd, on a free port, with empty storage.
 * `kill()` is SIGKILL. `start()` brings it back on the same port and storage. `stop()` cleans up.
 * `edit` changes the text of the Worker's configuration. `flags` go to workerd.
 */
export async function startWorkerd(worker = "scripted", { prepare, edit, flags = [] } = {}) {
  const state = mkdtempSync(join(tmpdir(), "a2a-edge-"));
  prepare?.(state);
  const config = edit ? writeEditedConfig(worker, edit, state) : "";
  let child;
  const server = {
    state,
    port: 0,
    log: "",
    get url() {
      return `http://127.0.0.1:${server.port}`;
    },
    async start() {
      const options = [worker, String(server.port), state, "--control-fd=3", ...flags];
      child = spawn(join(root, "scripts/workerd.sh"), options, {
        env: { ...process.env, WORKERD_BINARY: workerd.default, WORKERD_CONFIG: config },
        stdio: ["ignore", "pipe", "pipe", "pipe"],
      });
      for (const output of [child.stdout, child.stderr]) {
        output.on("data", (text) => (server.log += text));
      }
      for await (const line of createInterface({ input: child.stdio[3] })) {
        server.port = JSON.parse(line).port;
        return;
      }
      throw new Error(`workerd did not start:\n${server.log}`);
    },
    async kill() {
      if (child.exitCode === null && child.signalCode === null) {
        child.kill("SIGKILL");
        await once(child, "exit");
      }
    },
    async restart() {
      await server.kill();
      await server.start();
    },
    async stop() {
      await server.kill();
      rmSync(state, { recursive: true, force: true });
    },
  };
  await server.start();
  return server;
}

function writeEditedConfig(worker, edit, directory) {
  const home = join(root, "tests/workerd");
  const edited = edit(readFileSync(join(home, `${worker}.capnp`), "utf8"));
  const path = join(directory, "edited.capnp");
  writeFileSync(path, edited.replace(/(embed|import) "(?!\/)/g, `$&${relative(directory, home)}/`));
  return path;
}
