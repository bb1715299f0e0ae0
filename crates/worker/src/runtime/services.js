// Cloudflare's D1, R2, WebSockets and tracing, in calls that cross into WebAssembly once.

import { tracing } from "cloudflare:workers";

/** R2 takes up to 10,000 parts, which must all be of one size but the last. */
const PART_BYTES = 8 << 20;
/** Each piece costs a crossing into WebAssembly, and the platform's own are small. */
const PIECE_BYTES = 256 << 10;
const MOST_SOCKETS = 32;

/** `statements` is the JSON of a list of `[sql, parameter]`. It gives the last one's first column. */
async function queryView(env, binding, statements) {
  const database = env[binding];
  if (typeof database?.batch !== "function") throw new Error(`Bind a D1 database as ${binding} in wrangler.toml`);
  const prepared = JSON.parse(statements).map(([sql, parameter]) => {
    return parameter === null ? database.prepare(sql) : database.prepare(sql).bind(parameter);
  });
  return (await database.batch(prepared)).at(-1).results.map((row) => Object.values(row)[0]);
}

function bucketOf(env, binding) {
  if (typeof env[binding]?.createMultipartUpload !== "function") throw new Error(`Bind an R2 bucket as ${binding} in wrangler.toml`);
  return env[binding];
}

async function putRequest(env, binding, key, request, size) {
  const body = request.body?.pipeThrough(new FixedLengthStream(size)) ?? null;
  return (await bucketOf(env, binding).put(key, body)).size;
}

/** R2 must be told a stream's length beforehand, so one of unknown length goes in parts. */
async function putStream(env, binding, key, stream) {
  const reader = stream.getReader({ mode: "byob" });
  let upload;
  try {
    const [bucket, parts] = [bucketOf(env, binding), []];
    for (let buffer = new ArrayBuffer(PART_BYTES); ; ) {
      const { value = new Uint8Array() } = await reader.readAtLeast(PART_BYTES, new Uint8Array(buffer));
      if (!upload && value.length < PART_BYTES) return (await bucket.put(key, value)).size;
      upload ??= await bucket.createMultipartUpload(key);
      if (value.length > 0) parts.push(await upload.uploadPart(parts.length + 1, value));
      if (value.length < PART_BYTES) return (await upload.complete(parts)).size;
      buffer = value.buffer;
    }
  } catch (error) {
    await Promise.allSettled([reader.cancel(), upload?.abort()]);
    throw error;
  }
}

async function getFile(env, binding, key) {
  const file = await bucketOf(env, binding).get(key);
  if (!file) throw new Error(`The bucket has no ${key}`);
  const reader = file.body.getReader({ mode: "byob" });
  const pull = async (controller) => {
    const { value } = await reader.readAtLeast(PIECE_BYTES, new Uint8Array(PIECE_BYTES));
    if (value?.length) controller.enqueue(value);
    else controller.close();
  };
  return new ReadableStream({ pull, cancel: () => reader.cancel() }, { highWaterMark: 0 });
}

async function deleteFiles(env, binding, keys) {
  await bucketOf(env, binding).delete(keys);
}

/** A range that cannot be served is ignored, as HTTP allows. */
async function serveFile(env, binding, key, request, headers) {
  const bucket = bucketOf(env, binding);
  const ranged = request.headers.has("Range") && (await bucket.get(key, { range: request.headers }).catch(() => null));
  const file = ranged || (await bucket.get(key));
  if (!file) return new Response("This file is not there.", { status: 404 });
  const response = { headers: new Headers(JSON.parse(headers)) };
  response.headers.set("Accept-Ranges", "bytes");
  if (ranged && file.range.length < file.size) {
    const { offset, length } = file.range;
    response.headers.set("Content-Range", `bytes ${offset}-${offset + length - 1}/${file.size}`);
    response.status = 206;
  }
  return new Response(file.body, response);
}

/** A tag has at most 256 characters. */
const tagOf = (context) => context.slice(0, 256);

function openSocket(env, object, context) {
  const url = `https://object/?${new URLSearchParams({ context })}`;
  return env.A2A_TASKS.getByName(object).fetch(url, { headers: { Upgrade: "websocket" } });
}

/** The platform holds the socket and answers its pings, so the object can sleep. */
function acceptSocket(state, request) {
  const tag = tagOf(new URL(request.url).searchParams.get("context"));
  const open = state.getWebSockets(tag).filter((socket) => socket.readyState === WebSocket.OPEN);
  open.sort((left, right) => right.deserializeAttachment() - left.deserializeAttachment());
  for (const oldest of open.slice(MOST_SOCKETS - 1)) oldest.close(1013, "Too many sockets watch this conversation");
  const { 0: client, 1: server } = new WebSocketPair();
  state.acceptWebSocket(server, [tag]);
  server.serializeAttachment(Date.now());
  state.setWebSocketAutoResponse(new WebSocketRequestResponsePair("ping", "pong"));
  return new Response(null, { status: 101, webSocket: client });
}

function tellSockets(state, context, line, isLast) {
  for (const socket of state.getWebSockets(context && tagOf(context))) {
    try {
      socket.send(line);
      if (isLast) socket.close(1000);
    } catch {
      // It has closed meanwhile.
    }
  }
}

function isTraced() {
  return tracing.getActiveSpan()?.isTraced === true;
}

function failSpan(span, kind) {
  span.setAttribute("error.type", kind).setStatus({ code: "error" });
}

export const services = {
  queryView,
  putRequest,
  putStream,
  getFile,
  deleteFiles,
  serveFile,
  openSocket,
  acceptSocket,
  tellSockets,
  isTraced,
  startSpan: (name) => tracing.startSpan(name),
  enterSpan: (span, work) => tracing.withActiveSpan(span, work),
  failSpan,
};
