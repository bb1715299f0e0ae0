// What an author is told about a definition that is wrong. Each is a Worker of its own on workerd.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { createTestHarness } from "wrangler";
import { root } from "../support/workerd.mjs";

// The Worker defines what it is sent, and answers with the error or with the card.
const source = `
import { defineAgent } from "a2a-edge/worker";
let earlier;
export default {
  async fetch(request, env) {
    const { useEarlier, ...settings } = await request.json();
    try {
      const agent = defineAgent({ run() {}, ...settings });
      const used = useEarlier ? earlier : (earlier = agent);
      return await used.fetch(new Request("https://host/.well-known/agent-card.json"), env);
    } catch (error) {
      return new Response(error.message, { status: 400 });
    }
  },
};`;

mkdirSync(join(root, "build"), { recursive: true });
const directory = mkdtempSync(join(root, "build/definitions-"));
writeFileSync(join(directory, "index.js"), source);
const config = { name: "definitions", main: "index.js", compatibility_date: "2026-12-01" };
const server = createTestHarness({ root: directory, workers: [{ config }] });
await server.listen();
after(async () => {
  await server.close();
  rmSync(directory, { recursive: true });
});

const card = { name: "Tester", description: "Tests" };
const define = (settings) => server.fetch("/", { method: "POST", body: JSON.stringify(settings) });

for (const [settings, problem] of [
  [{}, /missing field `card`/],
  [{ card: { name: "Tester" } }, /card: missing field `description`/],
  [{ card: { ...card, skills: [{ id: "a", name: 7 }] } }, /card\.skills\[0\]\.name: invalid type/],
  [{ card, resumeable: true }, /unknown field `resumeable`, expected one of .*`resumable`/],
  [{ card, limits: { taskBytes: -1 } }, /limits\.taskBytes: invalid value/],
  [{ card, run: "later" }, /run must be a function/],
  [{ card, rateLimits: [{ periodMs: 1000 }] }, /either calls, messages or failedAuthentications/],
  // Each of these could otherwise let in more callers than was meant.
  [{ card, auth: {} }, /auth: a way in has one of/],
  [{ card, auth: null }, /auth\[0\]: invalid type/],
  [{ card, auth: [] }, /auth lists no way in/],
  [{ card, auth: { keys: {} } }, /keys lists nobody/],
  [{ card, auth: { keys: { ann: "KEY" }, scope: ["admin"] } }, /unknown field `scope`/],
  [{ card, auth: { keys: { ann: "KEY" }, jwt: { issuer: "a", audience: "b" } } }, /auth: a way in has one of/],
  [{ card, auth: { certificates: { issuer: "CN=CA", subjects: {} } } }, /subjects lists nobody/],
]) {
  test(`${JSON.stringify(settings)} is refused`, async () => {
    const response = await define(settings);
    assert.match(await response.text(), problem);
    assert.equal(response.status, 400);
  });
}

test("a module that is loaded again replaces its agent, and the old one says so", async () => {
  for (const name of ["First", "Second"]) {
    assert.equal((await (await define({ card: { ...card, name } })).json()).name, name);
  }
  assert.match(await (await define({ card, useEarlier: true })).text(), /use one call of defineAgents/);
});

test("the card's 0.3 members can be left out, and a gRPC front end listed", async () => {
  const usual = await (await define({ card })).json();
  const changed = await (await define({ card, strictCard: true, grpcFrontEnd: "grpc.example:443" })).json();
  assert.deepEqual([usual.url, changed.url], ["https://host/a2a", undefined]);
  assert.deepEqual(changed.supportedInterfaces.at(-1), { url: "grpc.example:443", protocolBinding: "GRPC", protocolVersion: "1.0" });
});
