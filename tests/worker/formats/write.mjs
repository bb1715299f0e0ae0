// Stores one of everything with this build, as the sample of a new format: `node write.mjs 2`.
// A released sample never changes.
import { globSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { startWorkerd } from "../../support/workerd.mjs";
import { eventually, message, peer } from "../peer.mjs";

const directory = join(import.meta.dirname, process.argv[2]);
mkdirSync(directory);
const server = await startWorkerd();
const agent = peer(server, "/archive", "alice");

const parts = [{ text: "é🦀" }, { raw: "AP8=", filename: "a.bin" }, { url: "https://files.example/a" }, { data: [1] }];
const webhook = { id: "hook", url: "https://hooks.example/", token: "token" };
const tasks = {
  echoed: await agent.send("", { parts, contextId: "a named context", metadata: { key: 1 } }),
  long: await agent.send("chunks 3 0 50000"),
  failed: await agent.send("fail"),
  rejected: await agent.send("reject"),
  canceled: await agent.cancel(await agent.send("ask")),
  asking: await agent.send("ask", {}, { taskPushNotificationConfig: webhook }),
  awaitingAuth: await agent.send("await-auth"),
  delegating: await agent.send("relay ask"),
  said: await agent.send("say file"),
  joined: await agent.send("options"),
  early: await agent.start(`late 500 ask ${"long enough for a checkpoint ".repeat(300)}`),
  asleep: await agent.start("nap 30000000000000"),
  cutOff: await agent.start("chunks 2 600000 1"),
  resumable: await agent.start("steps 2 1500"),
};
await agent.send("sent before the question", { taskId: tasks.early.id });
const queued = message("request", { taskId: tasks.resumable.id }, { returnImmediately: true });
await agent.call("message:send", { ...queued, metadata: { queued: true } });
await agent.send("reply stored with its receipt");
await eventually(async () => (await agent.get(tasks.resumable)).artifacts.length);
for (const [name, task] of Object.entries(tasks)) tasks[name] = await agent.get(task);
await server.kill();

for (const path of globSync(join(server.state, "scripted/*.sqlite")).filter((path) => !path.includes("metadata"))) {
  using database = new DatabaseSync(path);
  database.prepare("VACUUM INTO ?").run(join(directory, basename(path)));
}
writeFileSync(join(directory, "tasks.json"), JSON.stringify(tasks, (_, value) => value?.trimEnd?.() ?? value, 1) + "\n");
await server.stop();
