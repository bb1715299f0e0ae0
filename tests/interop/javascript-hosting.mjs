// What the agents on both versions of the JavaScript SDK share.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import express from "express";

export const DESCRIPTION = {
  name: "JavaScript SDK agent",
  description: "Follows scripted commands.",
  version: "1.0.0",
  capabilities: { streaming: true, pushNotifications: true },
  defaultInputModes: ["*/*"],
  defaultOutputModes: ["*/*"],
  skills: [{ id: "script", name: "Script", description: "Obeys.", tags: ["test"] }],
};

/** The scripted commands that make a task. Any other text echoes `parts`. */
export async function runCommand(text, parts, { run, textPart, status, artifact }) {
  const [command, ...words] = text.split(" ");
  status("WORKING");
  if (command === "ask") return status("INPUT_REQUIRED", "What next?");
  if (command === "fail") return status("FAILED", "Failed, as asked");
  if (command === "chunks") {
    const [count, delayMs, size] = words.map(Number);
    for (let index = 0; index < count; index++) {
      if (index > 0) await sleep(delayMs);
      if (run.canceled) return;
      artifact([textPart(String(index).padEnd(size))], { append: index > 0, lastChunk: index === count - 1 });
    }
  } else {
    artifact(parts);
  }
  status("COMPLETED");
}

/** Serves `handlerAt(url)` with the SDK's Express `handlers`. Prints the URL, and stops when stdin closes. */
export async function serve(handlers, handlerAt) {
  const app = express();
  const server = app.listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const requestHandler = handlerAt(url);
  const options = { requestHandler, userBuilder: handlers.UserBuilder.noAuthentication };
  app.use("/.well-known/agent-card.json", handlers.agentCardHandler({ agentCardProvider: requestHandler }));
  app.use("/rpc", handlers.jsonRpcHandler(options));
  app.use("/rest", handlers.restHandler(options));
  process.stdin.on("end", () => process.exit()).resume();
  console.log(url);
}
