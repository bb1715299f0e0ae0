// The chat template, built, on bare workerd: there it can be killed, and can reach only 127.0.0.1.
import { globSync } from "node:fs";
import { join, relative } from "node:path";
import { withBucket } from "../support/r2.mjs";
import { root, startWorkerd } from "../support/workerd.mjs";

export function serveApp(project, vars = {}) {
  const [config] = globSync("dist/*/wrangler.json", { cwd: project });
  const built = join(project, config, "..");
  const [wasm] = globSync("assets/*.wasm", { cwd: built });
  const embed = (path) => `embed "${relative(join(root, "tests/workerd"), path)}"`;
  const text = `
    using Workerd = import "/workerd/workerd.capnp";
    using Shared = import "shared.capnp";
    const config :Workerd.Config = (sockets = [Shared.http], services = [
      Shared.egress, Shared.loopback, Shared.state,
      (name = "files", disk = (path = "${join(project, "dist/client")}")),
      (name = "main", worker = (
        modules = [(name = "assets.js", esModule = ${embed(join(import.meta.dirname, "assets.js"))})],
        compatibilityDate = Shared.compatibilityDate,
        globalOutbound = "egress",
        bindings = [(name = "WORKER", service = "app"), (name = "FILES", service = "files")],
      )),
      (name = "app", worker = (
        modules = [(name = "index.js", esModule = ${embed(join(built, "index.js"))}), (name = "${wasm}", wasm = ${embed(join(built, wasm))})],
        compatibilityDate = Shared.compatibilityDate,
        globalOutbound = "egress",
        durableObjectNamespaces = [(className = "A2aTasks", uniqueKey = "chat", enableSql = true)],
        durableObjectStorage = (localDisk = "state"),
        bindings = [
          (name = "A2A_TASKS", durableObjectNamespace = "A2aTasks"),
          ${Object.entries(vars).map(([name, text]) => `(name = "${name}", text = "${text}"),`).join("")}
        ],
      )),
    ]);`;
  return startWorkerd("scripted-ts", { edit: () => withBucket(text) });
}
