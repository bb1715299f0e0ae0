import { once } from "node:events";
import { connect, createServer } from "node:net";

/** Whole numbers below `limit`, the same for the same seed. */
export function seededRandom(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

/**
 * A TCP proxy to a port of 127.0.0.1. Each of its first connections is cut by the next of `plan`:
 * after `sent` bytes of the request, or after `received` bytes of the response. With `spareUntil`,
 * the first event passes whole, and the count starts when that promise resolves. Its `received`
 * counts the bytes that it passed to clients.
 */
export async function startCuttingProxy(port, plan) {
  const sockets = new Set();
  const proxy = { cuts: 0, received: 0 };
  let connections = 0;
  const server = createServer({ noDelay: true }, (client) => {
    const { sent = Infinity, received = Infinity, spareUntil } = plan[connections++] ?? {};
    const upstream = connect({ port, host: "127.0.0.1", noDelay: true });
    const relay = async (chunks, target, allowance) => {
      for await (const chunk of chunks) {
        target.write(chunk.subarray(0, allowance));
        if (target === client) proxy.received += Math.min(chunk.length, allowance);
        if ((allowance -= chunk.length) < 0) return void proxy.cuts++;
      }
    };
    const response = spareUntil ? afterFirstEvent(upstream, client, spareUntil) : upstream;
    for (const socket of [client, upstream]) sockets.add(socket.on("error", () => {}));
    const close = () => [client, upstream].forEach((socket) => socket.destroySoon());
    Promise.race([relay(client, upstream, sent), relay(response, client, received)]).then(close, close);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(proxy, {
    url: `http://127.0.0.1:${server.address().port}`,
    stop() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  });
}

async function* afterFirstEvent(upstream, client, seen) {
  let head = Buffer.alloc(0);
  for await (const chunk of upstream) {
    if (!head) {
      yield chunk;
      continue;
    }
    head = Buffer.concat([head, chunk]);
    const end = /^[^]*?data:[^]*?\n\r?\n/.exec(head.toString("latin1"))?.[0].length;
    if (end === undefined) continue;
    client.write(head.subarray(0, end));
    await seen;
    yield head.subarray(end);
    head = undefined;
  }
}
