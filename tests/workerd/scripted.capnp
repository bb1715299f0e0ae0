using Workerd = import "/workerd/workerd.capnp";
using Shared = import "shared.capnp";

const config :Workerd.Config = (
  sockets = [Shared.steeredHttp],
  services = [Shared.egress, Shared.loopback, Shared.state, (name = "main", worker = (
    modules = [
      (name = "index.js", esModule = embed "../../build/scripted/index.js"),
      (name = "index_bg.wasm", wasm = embed "../../build/scripted/index_bg.wasm"),
    ],
    compatibilityDate = Shared.compatibilityDate,
    globalOutbound = "egress",
    durableObjectNamespaces = [(className = "A2aTasks", uniqueKey = "scripted", enableSql = true)],
    durableObjectStorage = (localDisk = "state"),
    bindings = [
      (name = "A2A_TASKS", durableObjectNamespace = "A2aTasks"),
      (name = "SELF", service = "main"),
      (name = "ALICE_KEY", text = "alice-key"),
      (name = "BOB_KEY", text = "bob-key"),
      (name = "GREETING", text = "Hello from a binding"),
      (name = "ALICE_SHARDS", fromEnvironment = "ALICE_SHARDS"),
      (name = "ISSUER", fromEnvironment = "ISSUER"),
      (name = "CARD_KEY", fromEnvironment = "CARD_KEY"),
      (name = "CARD_NEXT_KEY", fromEnvironment = "CARD_NEXT_KEY"),
      (name = "CAROL_KEY", fromEnvironment = "CAROL_KEY"),
      (name = "CAROL_NEXT_KEY", fromEnvironment = "CAROL_NEXT_KEY"),
      (name = "APPROVAL_SECRET", fromEnvironment = "APPROVAL_SECRET"),
    ],
  ))],
);
