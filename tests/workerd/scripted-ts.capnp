using Workerd = import "/workerd/workerd.capnp";
using Shared = import "shared.capnp";

const config :Workerd.Config = (
  sockets = [Shared.http],
  services = [Shared.egress, Shared.loopback, Shared.state, (name = "main", worker = (
    modules = [
      (name = "index.js", esModule = embed "../../build/scripted-ts/index.js"),
      (name = "engine_bg.wasm", wasm = embed "../../build/scripted-ts/engine_bg.wasm"),
    ],
    compatibilityDate = Shared.compatibilityDate,
    globalOutbound = "egress",
    durableObjectNamespaces = [(className = "A2aTasks", uniqueKey = "scripted", enableSql = true)],
    durableObjectStorage = (localDisk = "state"),
    bindings = [
      (name = "A2A_TASKS", durableObjectNamespace = "A2aTasks"),
      (name = "ALICE_KEY", text = "alice-key"),
      (name = "BOB_KEY", text = "bob-key"),
      (name = "GREETING", text = "Hello from a binding"),
      (name = "ALICE_SHARDS", fromEnvironment = "ALICE_SHARDS"),
    ],
  ))],
);
