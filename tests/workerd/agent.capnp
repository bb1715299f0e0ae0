using Workerd = import "/workerd/workerd.capnp";
using Shared = import "shared.capnp";

const config :Workerd.Config = (
  sockets = [Shared.http],
  services = [Shared.egress, Shared.loopback, Shared.state, .workersAi, (name = "main", worker = (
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
      (name = "MODEL", fromEnvironment = "TEST_MODEL"),
      (name = "MODEL_URL", fromEnvironment = "TEST_MODEL_URL"),
      (name = "MODEL_MAX_TOKENS", fromEnvironment = "TEST_MODEL_MAX_TOKENS"),
      (name = "CHAT_KEY", text = "chat-key"),
      (name = "AI", wrapped = (
        moduleName = "cloudflare-internal:ai-api",
        innerBindings = [(name = "fetcher", service = "workers-ai")],
      )),
    ],
  ))],
);

# The binding above is the runtime's own. This stands in for the service behind it.
const workersAi :Workerd.Service = (name = "workers-ai", worker = (
  modules = [(name = "workers-ai.js", esModule = embed "workers-ai.js")],
  compatibilityDate = Shared.compatibilityDate,
  compatibilityFlags = ["enable_request_signal"],
  globalOutbound = "loopback",
  bindings = [(name = "URL", fromEnvironment = "TEST_WORKERS_AI_URL")],
));
