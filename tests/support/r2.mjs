const WORKERS = "../../node_modules/miniflare/dist/src/workers";

const SERVICES = `
  (name = "r2", worker = (
    modules = [(name = "entry.js", esModule = embed "${WORKERS}/shared/object-entry.worker.js")],
    compatibilityDate = "2023-07-24",
    globalOutbound = "egress",
    bindings = [
      (name = "MINIFLARE_NAMESPACE", text = "files"),
      (name = "MINIFLARE_OBJECT", durableObjectNamespace = (className = "R2BucketObject", serviceName = "r2-bucket")),
    ],
  )),
  (name = "r2-bucket", worker = (
    modules = [
      (name = "bucket.js", esModule = embed "bucket.js"),
      (name = "simulated.js", esModule = embed "${WORKERS}/r2/bucket.worker.js"),
    ],
    compatibilityDate = "2023-07-24",
    compatibilityFlags = ["nodejs_compat"],
    globalOutbound = "egress",
    durableObjectNamespaces = [(className = "R2BucketObject", uniqueKey = "r2", enableSql = true)],
    durableObjectStorage = (localDisk = "state"),
    bindings = [(name = "MINIFLARE_BLOBS", service = "state")],
  )),`;

const EXTENSIONS = `extensions = [(modules = [
  (name = "miniflare:shared", esModule = embed "${WORKERS}/shared/index.worker.js"),
  (name = "miniflare:zod", esModule = embed "${WORKERS}/shared/zod.worker.js"),
])],`;

/**
 * An `edit` for `startWorkerd`. It binds FILES, beside A2A_TASKS, to the local R2 that `wrangler dev` uses. The
 * bucket is kept with the Worker's other state, so it outlives a kill.
 */
export function withBucket(config) {
  return config
    .replace('(name = "A2A_TASKS"', '(name = "FILES", r2Bucket = "r2"), $&')
    .replace("services = [", `${EXTENSIONS} $& ${SERVICES}`);
}
