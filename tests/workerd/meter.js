// Wraps a built Worker, and counts at /meter what Cloudflare would bill. Each read starts a new count.
import { memories } from "./memories.js";
import Worker, { A2aTasks as Tasks } from "./index.js";

const zero = () => ({ rowsWritten: 0, rowsRead: 0, bytesWritten: 0, objectRequests: 0 });
let counts = zero();
let cursor;
let isInstalled = false;

// A cursor's counts are final only once it has been read, which is before the next statement.
function settle() {
  counts.rowsWritten += cursor?.rowsWritten ?? 0;
  counts.rowsRead += cursor?.rowsRead ?? 0;
  cursor = undefined;
}

function around(object, method, count) {
  const prototype = Object.getPrototypeOf(object);
  const original = prototype[method];
  prototype[method] = function (...parameters) {
    const result = original.apply(this, parameters);
    count(result, ...parameters);
    return result;
  };
}

function install({ storage }, env) {
  isInstalled = true;
  around(storage.sql, "exec", (result, sql, ...values) => {
    settle();
    cursor = result;
    queueMicrotask(settle);
    if (/^\s*(INSERT|UPDATE)/i.test(sql)) {
      for (const value of values) counts.bytesWritten += value?.byteLength ?? value?.length ?? 8;
    }
  });
  for (const method of ["setAlarm", "deleteAlarm"]) around(storage, method, () => (counts.rowsWritten += 1));
  // Only the benchmark's Agents SDK uses keys and values, of which each is a row.
  around(storage, "put", (_, key) => (counts.rowsWritten += typeof key === "string" ? 1 : Object.keys(key).length));
  around(storage, "delete", async (result) => {
    const deleted = Number(await result);
    counts.rowsWritten += deleted;
  });
  around(storage.kv, "put", () => (counts.rowsWritten += 1));
  around(env.A2A_TASKS, "getByName", () => (counts.objectRequests += 1));
}

export const A2aTasks = new Proxy(Tasks, {
  construct(target, parameters, newTarget) {
    if (!isInstalled) install(...parameters);
    return Reflect.construct(target, parameters, newTarget);
  },
});

export default {
  fetch(request, env, context) {
    if (new URL(request.url).pathname !== "/meter") {
      return Worker.fetch ? Worker.fetch(request, env, context) : new Worker(context, env).fetch(request);
    }
    const reading = { ...counts, wasmBytes: memories.at(-1)?.buffer.byteLength };
    counts = zero();
    return Response.json(reading);
  },
};
