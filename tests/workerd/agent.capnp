using Workerd = import "/workerd/workerd.capnp";
using Shared = import "shared.capnp";

const config :Workerd.Config = (
  sockets = [Shared.http],
  services = [Shared.egress, Shared.loopback, Shared.state, (name = "main", worker = (
    modules = [
      (name = "index.js", esModule = embed "../../build/agent/index.js"),
      (name = "index_bg.wasm", wasm = embed "../../build/agent/index_bg.wasm"),
    ],
    compatibilityDate = Shared.compatibilityDate,
    globalOutbound = "egress",
    durableObjectNamespaces = [(className = "A2aTasks", uniqueKey = "agent", enableSql = true)],
    durableObjectStorage = (localDisk = "state"),
    bindings = [
      (name = "A2A_TASKS", durableObjectNamespace = "A2aTasks"),
    ],
  ))],
);
