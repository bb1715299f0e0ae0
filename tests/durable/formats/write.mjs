// Stores what tests/worker/formats lacks, as the sample of a new format: `node write.mjs 2`.
// A released sample never changes.
import { cpSync, globSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { connect } from "a2a-edge";
import { start, until } from "../../agents/support.mjs";
import { appOf, edgeOf, startWithBucket } from "../support.mjs";

const directory = join(import.meta.dirname, process.argv[2]);
mkdirSync(directory);
const server = await startWithBucket();
const agent = await connect(server.url, { auth: "alice-key" });
const [app, edge] = [appOf(server), edgeOf(server)];
const send = async (...content) => (await agent.send(...content)).task.id;

const { url } = await edge("POST", "files?filename=a.bin", "é🦀");
await send("yes", { taskId: await send("count", { contextId: "counting" }) });
const ids = {
  waiting: await start(agent, "events"),
  caught: await send("errors"),
  failed: await send("fail"),
  form: await send("form"),
  counting: await send("count", { contextId: "counting" }),
  tripled: await send(["triple", { url }]),
};
await app("sendEvent", ids.waiting, "late", { order: 7 }, { id: "once" });
await until(async () => (await app("get", ids.waiting, { internals: true })).internals.phase === "sleeping");
const tasks = {};
for (const [name, id] of Object.entries(ids)) tasks[name] = await app("get", id, { internals: true });
await server.kill();

for (const path of globSync(["*/*.sqlite", "*/blobs/*"], { cwd: server.state }).filter((path) => !path.includes("metadata"))) {
  const [from, to] = [join(server.state, path), join(directory, path)];
  mkdirSync(dirname(to), { recursive: true });
  if (path.endsWith(".sqlite")) {
    using database = new DatabaseSync(from);
    database.prepare("VACUUM INTO ?").run(to);
  } else {
    cpSync(from, to);
  }
}
writeFileSync(join(directory, "tasks.json"), JSON.stringify(tasks, null, 1) + "\n");
await server.stop();
