using Workerd = import "/workerd/workerd.capnp";

const compatibilityDate :Text = "2026-12-01";

const egress :Workerd.Service = (name = "egress", worker = (
  modules = [(name = "egress.js", esModule = embed "egress.js")],
  compatibilityDate = .compatibilityDate,
  globalOutbound = "loopback",
));

const loopback :Workerd.Service = (name = "loopback", network = (allow = ["127.0.0.1/32"]));
const state :Workerd.Service = (name = "state", disk = (writable = true));
const http :Workerd.Socket = (name = "http", http = (), service = "main");
# Tests put in these headers what Cloudflare would know of a connection: `request.cf`, and its scheme.
const steeredHttp :Workerd.Socket = (name = "http", http = (cfBlobHeader = "Test-Cf", forwardedProtoHeader = "Test-Proto"), service = "main");
