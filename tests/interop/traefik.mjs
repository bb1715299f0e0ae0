import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tool } from "./peers.mjs";

/** A stock gRPC-Web proxy on 127.0.0.1, in front of the gRPC server at `upstream`. */
export async function startTraefik(upstream) {
  const directory = mkdtempSync(join(tmpdir(), "a2a-edge-traefik-"));
  const write = (name, settings) => {
    writeFileSync(join(directory, name), JSON.stringify(settings));
    return join(directory, name);
  };
  const address = `127.0.0.1:${await freePort()}`;
  const filename = write("routes.yml", {
    http: {
      routers: { agent: { rule: "PathPrefix(`/`)", service: "agent", middlewares: ["web", "te"] } },
      middlewares: {
        web: { grpcWeb: { allowOrigins: ["*"] } },
        // gRPC's C core refuses a request without it, and a browser may not send it.
        te: { headers: { customRequestHeaders: { TE: "trailers" } } },
      },
      services: { agent: { loadBalancer: { servers: [{ url: upstream }] } } },
    },
  });
  const settings = write("traefik.yml", {
    global: { checkNewVersion: false, sendAnonymousUsage: false },
    entryPoints: { web: { address } },
    providers: { file: { filename } },
  });
  const child = spawn(tool("traefik/bin/traefik"), [`--configFile=${settings}`], { stdio: "ignore" });
  const exited = once(child, "exit");
  await once(child, "spawn");
  // It answers 404 until it has read the routes.
  const status = () => fetch(`http://${address}/`).then((response) => response.status, () => 404);
  while ((await status()) === 404) {
    if (child.exitCode !== null) throw new Error("traefik did not start");
    await sleep(50);
  }
  return {
    address,
    async stop() {
      child.kill("SIGKILL");
      await exited;
      rmSync(directory, { recursive: true });
    },
  };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
