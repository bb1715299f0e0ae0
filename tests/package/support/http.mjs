import { once } from "node:events";
import { createServer } from "node:http";

/**
 * Serves on 127.0.0.1 for one test. `answer(request)` gives `{ status, headers, json }`.
 * `requests` has the method, URL and headers of each.
 */
export async function serve(t, answer) {
  const requests = [];
  const server = createServer(({ method, url, headers }, response) => {
    requests.push({ method, url, headers });
    const reply = answer({ method, url, headers }) ?? { status: 404 };
    response.writeHead(reply.status ?? 200, { "Content-Type": "application/json", ...reply.headers });
    response.end(JSON.stringify(reply.json));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** The address of a server that has just stopped. */
export async function closedUrl() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  await once(server.close(), "close");
  return url;
}
