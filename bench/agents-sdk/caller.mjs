// One turn with the Agents SDK's chat agent, in the WebSocket messages that its React hook sends.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { on, once } from "node:events";

/** The pieces of the answer to `text`, each with the time at which it came, and the bytes of all that came. */
export async function chat(server, text) {
  const socket = new WebSocket(server.url.replace("http", "ws"));
  const signal = AbortSignal.timeout(120_000);
  const messages = on(socket, "message", { signal, close: ["close"] });
  await once(socket, "open", { signal });
  const id = randomUUID();
  const body = JSON.stringify({ messages: [{ id: randomUUID(), role: "user", parts: [{ type: "text", text }] }] });
  socket.send(JSON.stringify({ type: "cf_agent_use_chat_request", id, init: { method: "POST", body } }));
  const pieces = [];
  let bytes = 0;
  try {
    for await (const [{ data }] of messages) {
      const [at, message] = [Date.now(), JSON.parse(data)];
      if (message.type !== "cf_agent_use_chat_response") continue;
      assert.ok(!message.error, message.body);
      bytes += Buffer.byteLength(data);
      if (message.done) break;
      const { delta } = JSON.parse(message.body);
      if (delta) pieces.push({ text: delta, at });
    }
  } finally {
    socket.close();
  }
  const stored = await (await fetch(`${server.url}/get-messages`)).json();
  assert.equal(stored.at(-1).parts[0].text, pieces.map(({ text }) => text).join(""));
  return { pieces, bytes };
}
