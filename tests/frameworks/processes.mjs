// Runs a framework in a process of its own, with no credentials, telemetry or update checks.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { tool } from "../interop/peers.mjs";

const here = import.meta.dirname;

const environment = {
  // For sitecustomize.py, and for the way that tests/interop hosts an agent.
  PYTHONPATH: [here, join(here, "../interop")].join(delimiter),
  AGENT_FRAMEWORK_USER_AGENT_DISABLED: "true",
  DO_NOT_TRACK: "1",
  LANGGRAPH_CLI_NO_ANALYTICS: "1",
  LANGGRAPH_NO_VERSION_CHECK: "1",
  LANGSMITH_TRACING: "false",
  MASTRA_TELEMETRY_DISABLED: "1",
  OTEL_SDK_DISABLED: "true",
};

/** A script of this directory, in the environment of `requirements/<framework>.txt`. */
export const python = (framework, script, ...flags) => [tool(`frameworks/${framework}/bin/python`), join(here, script), ...flags];

export const node = (script) => [process.execPath, join(here, script)];

/** The scripts exit when their stdin closes, so none outlives a test that is killed. */
export function start([program, ...parameters]) {
  const home = mkdtempSync(join(tmpdir(), "a2a-edge-framework-"));
  const child = spawn(program, parameters, { cwd: home, env: { ...environment, HOME: home } });
  const closed = once(child, "close");
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  return {
    writeLine: (line) => child.stdin.write(`${line}\n`),
    async readLine() {
      const { done, value } = await lines.next();
      if (!done) return value;
      await closed;
      throw new Error(`${parameters[0]} ended:\n${log}`);
    },
    async stop() {
      child.kill("SIGKILL");
      await closed;
      rmSync(home, { recursive: true });
      assert.doesNotMatch(log, /refused to reach/, "It tried another host: turn that off in `environment`");
    },
  };
}
