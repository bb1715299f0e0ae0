// Cloudflare's D1 and tracing, in calls that cross into WebAssembly once.

import { tracing } from "cloudflare:workers";

/** `statements` is the JSON of a list of `[sql, parameter]`. It gives the last one's first column. */
async function queryView(env, binding, statements) {
  const database = env[binding];
  if (typeof database?.batch !== "function") throw new Error(`Bind a D1 database as ${binding} in wrangler.toml`);
  const prepared = JSON.parse(statements).map(([sql, parameter]) => {
    return parameter === null ? database.prepare(sql) : database.prepare(sql).bind(parameter);
  });
  return (await database.batch(prepared)).at(-1).results.map((row) => Object.values(row)[0]);
}

function isTraced() {
  return tracing.getActiveSpan()?.isTraced === true;
}

function failSpan(span, kind) {
  span.setAttribute("error.type", kind).setStatus({ code: "error" });
}

export const services = {
  queryView,
  isTraced,
  startSpan: (name) => tracing.startSpan(name),
  enterSpan: (span, work) => tracing.withActiveSpan(span, work),
  failSpan,
};
