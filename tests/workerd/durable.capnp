using Workerd = import "/workerd/workerd.capnp";
using Shared = import "shared.capnp";

const config :Workerd.Config = (
  sockets = [Shared.http],
  services = [Shared.egress, Shared.loopback, Shared.state, (name = "main", worker = (
    modules = [
      (name = "index.js", esModule = embed "../../build/durable/index.js"),
      (name = "engine_bg.wasm", wasm = embed "../../build/durable/engine_bg.wasm"),
    ],
    compatibilityDate = Shared.compatibilityDate,
    globalOutbound = "egress",
    # Without these, local workerd tells a tail Worker of no span.
    compatibilityFlags = ["streaming_tail_worker", "tail_worker_user_spans"],
    streamingTails = ["tail"],
    durableObjectNamespaces = [(className = "A2aTasks", uniqueKey = "durable", enableSql = true)],
    durableObjectStorage = (localDisk = "state"),
    bindings = [
      (name = "A2A_TASKS", durableObjectNamespace = "A2aTasks"),
      (name = "ALICE_KEY", text = "alice-key"),
      (name = "BOB_KEY", text = "bob-key"),
      (name = "SELF", service = "main"),
    ],
  )), (name = "tail", worker = (
    modules = [(name = "tail.js", esModule = embed "tail.js")],
    compatibilityDate = Shared.compatibilityDate,
    globalOutbound = "egress",
  ))],
);
