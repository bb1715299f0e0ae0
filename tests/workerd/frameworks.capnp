using Workerd = import "/workerd/workerd.capnp";
using Shared = import "shared.capnp";

const config :Workerd.Config = (
  sockets = [Shared.http],
  services = [Shared.egress, Shared.loopback, Shared.state, (name = "main", worker = (
    modules = [
      (name = "index.js", esModule = embed "../../build/frameworks/index.js"),
      (name = "engine_bg.wasm", wasm = embed "../../build/frameworks/engine_bg.wasm"),
    ],
    compatibilityDate = Shared.compatibilityDate,
    globalOutbound = "egress",
    durableObjectNamespaces = [(className = "A2aTasks", uniqueKey = "frameworks", enableSql = true)],
    durableObjectStorage = (localDisk = "state"),
    bindings = [(name = "A2A_TASKS", durableObjectNamespace = "A2aTasks")],
  ))],
);
