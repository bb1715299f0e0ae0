// A client of agent.ts, written against release 405b738. Never edit it to make a change pass.
import assert from "node:assert/strict";
import { A2AError, Conversation, cardWarnings, connect, findAgents, textOf, textPieces, toFile } from "a2a-edge";
import type { Agent, ConnectOptions, ConversationState, SavedConversation } from "a2a-edge";
import { grpcWeb } from "a2a-edge/grpc-web";

export const WAYS: Record<string, ConnectOptions> = {
  "JSON-RPC": { binding: "JSONRPC" },
  "HTTP+JSON": { binding: "HTTP+JSON" },
  "gRPC-Web": { binding: grpcWeb },
  "A2A 0.3": { protocolVersion: "0.3" },
};

export async function shop(address: string, way: ConnectOptions): Promise<void> {
  const steps = new Set<string>();
  const agent = await connect(address, { ...way, auth: "alice-key", retries: 2, onExchange: ({ type }) => steps.add(type) });
  assert.deepEqual([agent.card.name, agent.signature.status, cardWarnings(agent)], ["Shop", "unchecked", []]);
  assert.equal((await findAgents([address], {})).length, 1);
  await calls(agent);
  await conversation(agent);
  assert.deepEqual([...steps].filter((type) => type !== "failure"), ["request", "response", "data"]);
  const isRefusal = (error: unknown) => error instanceof A2AError && error.code === "UNAUTHENTICATED";
  await assert.rejects((await connect(address, way)).send("tea"), isRefusal);
}

async function calls(agent: Agent): Promise<void> {
  assert.equal(textOf(await agent.send("ping")), "Hello from a binding");

  let text = "";
  for await (const piece of textPieces(agent.stream("menu"))) text += piece.text;
  assert.equal(text, "teacoffeecake");
  const { task: menu } = await agent.send("menu", { historyLength: 0 });
  assert.deepEqual(menu?.artifacts?.map(({ parts }) => parts.map((part) => part.text ?? part.data)), [["tea", "coffee", "cake"], [{ tea: 2 }]]);

  const { task: copy } = await agent.send(["Copy", new File(["a,b"], "sales.csv", { type: "text/csv" })]);
  const file = await toFile(copy?.artifacts?.[0]?.parts[1] ?? assert.fail("no file"));
  assert.deepEqual([file.name, file.type, await file.text()], ["sales.csv", "text/csv", "a,b"]);

  const { task: failed } = await agent.send("soup");
  assert.deepEqual([failed?.status.state, failed && textOf(failed)], ["TASK_STATE_FAILED", "Sold out"]);
  const { task: asked } = await agent.send("tea");
  assert.equal((await agent.cancelTask(asked?.id ?? "")).status.state, "TASK_STATE_CANCELED");
  await assert.rejects(agent.getTask("none"), { name: "A2AError", code: "TASK_NOT_FOUND" });
}

async function conversation(agent: Agent): Promise<void> {
  const chat = new Conversation(agent);
  let shown: ConversationState = { contextId: undefined, turns: [], busy: false };
  chat.subscribe((state) => (shown = state));
  await chat.send("menu");
  await chat.send("tea");
  assert.deepEqual([shown.turns.map(({ text }) => text), shown.busy], [["teacoffeecake", "Which size?"], false]);

  const saved: SavedConversation = JSON.parse(JSON.stringify(chat.save()));
  assert.deepEqual([saved.version, saved.turns[0]?.task?.artifacts?.[0]?.parts.length], [1, 3]);
  const later = new Conversation(async () => agent, { saved });
  await later.resume();
  const { task, text } = await later.send("large");
  assert.deepEqual([task?.id, text], [saved.turns[1]?.task?.id, "Order 7: one tea, large"]);
}
