import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { text } from "node:stream/consumers";

/**
 * An HTTP proxy to a port of 127.0.0.1, for one test. While `down` is set, it drops every connection.
 * `requests` has the method, path, headers and body of each that it was sent.
 */
export async function startGate(t, port) {
  const traps = new Set();
  const server = createServer(async (request, response) => {
    const { method, url: path, headers } = request;
    const body = await text(request).catch(() => "");
    gate.requests.push({ method, path, headers, body });
    if (gate.down) return response.destroy();
    const trap = [...traps].find(({ pattern }) => pattern.test(`${path} ${body}`));
    traps.delete(trap);
    await trap?.pause("request");
    const upstream = forward({ host: "127.0.0.1", port, method, path, headers, agent: false }, async (reply) => {
      await trap?.pause("reply");
      reply.on("error", () => response.destroy()).pipe(response.writeHead(reply.statusCode, reply.headers));
    });
    response.on("close", () => upstream.destroy());
    upstream.on("error", () => response.destroy()).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());

  const gate = {
    url: `http://127.0.0.1:${server.address().port}`,
    requests: [],
    down: false,
    goDown() {
      gate.down = true;
      server.closeAllConnections();
    },
    /** Holds the next matching "request", or its "reply". Once that is held, this gives a function that lets it go. */
    hold: (held, pattern) =>
      new Promise((caught) => traps.add({ pattern, pause: (stage) => stage === held && new Promise(caught) })),
  };
  return gate;
}
