// Agents written with the official SDKs, each in a process of its own on a free 127.0.0.1 port.
// They follow `chunks N DELAY_MS BYTES`, `reply TEXT`, `ask` and `fail`, and echo anything else.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

/** Gives `{ url, stop() }`. This one allows every origin, so a page can call it too. */
export const startPythonAgent = () => startAgent(runPython("python_agent.py"));

/** Gives `{ url, stop() }`. */
export const startJavaScriptAgent = () => startAgent(run(process.execPath, "javascript-agent.mjs"));

export const startOldPythonAgent = () => startAgent(runPython("python_agent_0_3.py", "python-0.3"));

export const startOldJavaScriptAgent = () => startAgent(run(process.execPath, "javascript-agent-0.3.mjs"));

/** Plain gRPC, with no card. */
export const startPythonGrpcAgent = () => startAgent(runPython("python_grpc_agent.py", "python-grpc"));

/** The path of something that scripts/setup.sh installed. */
export function tool(path) {
  if (!process.env.TOOLS) throw new Error("TOOLS is not set: run this through `make test`");
  return join(process.env.TOOLS, path);
}

/** Runs a script of this directory in one of the SDK's virtual environments. */
export const runPython = (script, environment = "python") => run(tool(`${environment}/bin/python`), script);

/** The scripts exit when their stdin closes, so none outlives a test that is killed. */
function run(interpreter, script) {
  const child = spawn(interpreter, [fileURLToPath(new URL(script, import.meta.url))]);
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const ended = once(child, "close").then(
    () => new Error(`${script} ended:\n${log}`),
    (cause) => cause,
  );
  return {
    ended,
    lines: createInterface({ input: child.stdout }),
    writeLine: (line) => child.stdin.write(`${line}\n`),
    async stop() {
      child.kill("SIGKILL");
      await ended;
    },
  };
}

async function startAgent({ lines, ended, stop }) {
  const [url] = await Promise.race([
    once(lines, "line"),
    ended.then((error) => Promise.reject(error)),
  ]);
  return { url, stop };
}
