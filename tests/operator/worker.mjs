// A shop with many callers, for the operator's page and command.
import { defineAgents, Outcome } from "a2a-edge/worker";

const COMMANDS = {
  async refund(turn) {
    await turn.step("look up", () => "order 7");
    const charge = () => Promise.reject(new Error("the bank said <b>no</b>"));
    await turn.step("pay back", charge, { retries: 1, backoffMs: 10 });
  },
  async ship(turn) {
    await turn.say({ data: await turn.waitForEvent("shipped", { timeoutMs: 3_600_000 }) });
  },
  ask: () => Outcome.ask("Which order?"),
};

const shop = {
  card: { name: "Shop", description: "Takes orders" },
  auth: [
    { keys: { staff: "STAFF_KEY" }, in: { header: "X-Key" } },
    // A token is the JSON of its identity, or a name, after "as:".
    { custom: ({ value }) => (value.startsWith("as:{") ? JSON.parse(value.slice(3)) : value.startsWith("as:") ? { name: value.slice(3) } : undefined) },
    { anonymous: true },
  ],
  auditLog: false,
  resumable: true,
  run: (turn) => (COMMANDS[turn.text] ?? (() => turn.say(turn.text)))(turn),
};

const operators = { olga: "OLGA_KEY" };

const agents = defineAgents({
  "/shop": { ...shop, id: "shop", operators, view: "VIEW" },
  "/viewless": { ...shop, id: "viewless", operators },
  "/closed": { ...shop, id: "closed" },
});

/** Sends a caller's orders from inside, which spares each a trip through the test's HTTP. */
async function sendMany({ origin, searchParams }, env, context) {
  const headers = { "Authorization": `Bearer as:${searchParams.get("caller")}`, "A2A-Version": "1.0", "Content-Type": "application/json" };
  const send = async () => {
    const body = JSON.stringify({ message: { messageId: crypto.randomUUID(), role: "ROLE_USER", parts: [{ text: "order" }] } });
    const response = await agents.fetch(new Request(`${origin}/shop/a2a/message:send`, { method: "POST", headers, body }), env, context);
    return (await response.json()).task?.status.state;
  };
  return Response.json(await Promise.all(Array.from({ length: Number(searchParams.get("count")) }, send)));
}

export const { A2aTasks } = agents;
export default {
  fetch: (request, env, context) => (agents.handles(request) ? agents.fetch(request, env, context) : sendMany(new URL(request.url), env, context)),
};
