import { once } from "node:events";
import { join } from "node:path";
import express from "express";
import { root } from "../support/workerd.mjs";

/**
 * A static host on a free port, with the built inspector under /inspector/.
 * Tests add routes to `app`. `requested` lists every path that was asked for.
 */
export async function startSite() {
  const requested = [];
  const app = express();
  app.use((request, _response, next) => {
    requested.push(request.path);
    next();
  });
  app.use("/inspector", express.static(join(root, "www/dist")));
  const server = app.listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    app,
    requested,
    url: `http://127.0.0.1:${server.address().port}`,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
