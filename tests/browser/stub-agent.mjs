// A JSON-RPC agent on the test site, for cards and replies that no scripted agent gives.
import { EventEmitter, once } from "node:events";
import express from "express";

let count = 0;

const lacks = (request, token) => token && request.headers.authorization !== `Bearer ${token}`;

/**
 * `calls` has a function for each method, which gets the reply to write. A stream that it does not
 * answer goes to `nextStream()`. While `isDown` is set, every connection is cut. Where they are
 * set, calls need the bearer `token`, and the card needs `cardToken`.
 */
export function stubAgent(site, { card, calls = {} } = {}) {
  const path = `/stub-${++count}`;
  const streams = new EventEmitter();
  const address = site.url + path;
  const endpoint = (more) => ({ url: `${address}/a2a`, protocolBinding: "JSONRPC", protocolVersion: "1.0", ...more });
  const nextStream = async () => (await once(streams, "open", { signal: AbortSignal.timeout(60_000) }))[0];
  const stub = { address, endpoint, calls, requests: [], isDown: false, nextStream };
  stub.card = {
    name: "Stub",
    description: "Says what the test says.",
    version: "1",
    supportedInterfaces: [endpoint()],
    capabilities: { streaming: true },
    defaultInputModes: ["text/plain"],
    defaultOutputModes: ["text/plain"],
    skills: [{ id: "say", name: "Say", description: "Says it.", tags: ["stub"], examples: ["First example", "Second example"] }],
    ...card,
  };

  site.app.use(path, (request, _response, next) => (stub.isDown ? request.socket.destroy() : next()));
  site.app.get(`${path}/{*rest}`, (request, response, next) => (lacks(request, stub.cardToken) ? response.sendStatus(401) : next()));
  site.app.get(`${path}/.well-known/agent-card.json`, (_request, response) => response.set("Cache-Control", "max-age=3600").json(stub.card));
  site.app.post(`${path}/a2a{/:which}`, express.json({ limit: "20mb" }), (request, response) => {
    const { id, method, params } = request.body;
    stub.requests.push({ method, params, url: request.url, headers: request.headers });
    if (lacks(request, stub.token)) return response.sendStatus(401);
    const reply = {
      response,
      id,
      result: (result) => response.json({ jsonrpc: "2.0", id, result }),
      error: (code, message) => response.json({ jsonrpc: "2.0", id, error: { code, message } }),
      events(...events) {
        if (!response.headersSent) response.type("text/event-stream");
        response.write(events.map((result) => `data: ${JSON.stringify({ jsonrpc: "2.0", id, result })}\n\n`).join(""));
        return response;
      },
    };
    if (calls[method]) return calls[method](reply, params);
    return method === "SendStreamingMessage" ? streams.emit("open", reply) : reply.error(-32001, "No such task");
  });
  return stub;
}

export const BEARER = {
  securitySchemes: { token: { httpAuthSecurityScheme: { scheme: "Bearer" } } },
  securityRequirements: [{ schemes: { token: {} } }],
};
