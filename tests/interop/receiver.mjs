import { EventEmitter, on, once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** A webhook on a free 127.0.0.1 port, for the length of the test `t`. */
export async function startReceiver(t) {
  const arrivals = new EventEmitter();
  const deliveries = on(arrivals, "delivery");
  const server = createServer(async (incoming, response) => {
    const { method, headers } = incoming;
    const body = await text(incoming);
    response.end();
    arrivals.emit("delivery", new Request(url, { method, headers, body }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/hook`;
  t.after(() => server.close().closeAllConnections());
  return {
    url,
    /** The next delivery, as a `Request`. */
    next: async () => (await deliveries.next()).value[0],
  };
}
