# The benchmark's peer: the official JavaScript SDK in a Durable Object.
using Workerd = import "/workerd/workerd.capnp";
using Shared = import "shared.capnp";

const config :Workerd.Config = (
  sockets = [Shared.http],
  services = [Shared.egress, Shared.loopback, Shared.state, (name = "main", worker = (
    modules = [
      (name = "index.js", esModule = embed "../../build/peer/index.js"),
    ],
    compatibilityDate = Shared.compatibilityDate,
    globalOutbound = "egress",
    durableObjectNamespaces = [(className = "A2aTasks", uniqueKey = "peer", enableSql = true)],
    durableObjectStorage = (localDisk = "state"),
    bindings = [(name = "A2A_TASKS", durableObjectNamespace = "A2aTasks")],
  ))],
);
