# The benchmark's second peer: a chat agent on Cloudflare's Agents SDK.
using Workerd = import "/workerd/workerd.capnp";
using Shared = import "shared.capnp";

const config :Workerd.Config = (
  sockets = [Shared.http],
  services = [Shared.egress, Shared.loopback, Shared.state, (name = "main", worker = (
    modules = [
      (name = "index.js", esModule = embed "../../build/agents-sdk/index.js"),
    ],
    compatibilityDate = Shared.compatibilityDate,
    globalOutbound = "egress",
    durableObjectNamespaces = [(className = "A2aTasks", uniqueKey = "agents-sdk", enableSql = true)],
    durableObjectStorage = (localDisk = "state"),
    bindings = [(name = "A2A_TASKS", durableObjectNamespace = "A2aTasks")],
  ))],
  # The SDK imports cloudflare:email, whose inner module workerd leaves to its host. This is the one of `wrangler dev`.
  extensions = [(modules = [(
    name = "cloudflare-internal:email",
    esModule = embed "../../node_modules/miniflare/dist/src/workers/email/email.worker.js",
    internal = true,
  )])],
);
