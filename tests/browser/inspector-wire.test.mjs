import assert from "node:assert/strict";
import { test } from "node:test";
import { append, artifact, status, task } from "../package/support/mock-agent.mjs";
import { reaches } from "./chat.mjs";
import { sendTo, showPane, sidePane, useInspector, wireRow } from "./inspector.mjs";

const world = useInspector(null);

const badge = (page, name, text) => wireRow(page, name).locator(".badge.bad", { hasText: text });

async function afterListing(t, ListTasks) {
  const page = await world.open(t, world.stub({ calls: { ListTasks } }).address);
  await page.clock.install();
  await Promise.all([page.waitForRequest("**/a2a"), showPane(page, "Tasks")]);
  return page;
}

test("a JSON-RPC error is not a green 200", async (t) => {
  const page = await afterListing(t, (reply) => reply.error(-32601, "No such method"));
  await page.getByRole("alert").getByText("No such method").waitFor();
  await showPane(page, "Wire");
  await badge(page, "ListTasks", "200, error -32601").waitFor();
});

test("a request that timed out is no longer pending", async (t) => {
  const page = await afterListing(t, () => {});
  await page.clock.fastForward(31_000);
  await showPane(page, "Wire");
  await sidePane(page).locator("summary", { hasText: "No answer" }).first().click();
  await sidePane(page).getByText(/The client stopped waiting after 3\d s/).waitFor();
});

test("a reply is shown with its headers, and its numbers as they were written", async (t) => {
  const result = '{"tasks":[],"big":9007199254740993,"2":1.50,"text":"a, {b}: \\"c\\""}';
  const page = await afterListing(t, ({ response, id }) =>
    response.set("X-Trace", "abc").type("json").send(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${result}}`),
  );
  await sidePane(page).getByText("No tasks match").waitFor();
  await showPane(page, "Wire");
  await wireRow(page, "ListTasks").click();
  await sidePane(page).getByText("x-trace: abc").waitFor();
  const shown = await wireRow(page, "ListTasks").locator("pre").last().innerText();
  assert.ok(shown.endsWith('{\n    "tasks": [],\n    "big": 9007199254740993,\n    "2": 1.50,\n    "text": "a, {b}: \\"c\\""\n  }\n}'), shown);
});

test("a stream is shown event by event, and an error that ends a long one is not missed", async (t) => {
  const stub = world.stub();
  const page = await world.open(t, stub.address);
  const stream = await sendTo(stub, page, "go");
  stream.events(task("SUBMITTED"), status("WORKING"));
  await reaches(page, "Working");
  await showPane(page, "Wire");
  await wireRow(page, "SendStreamingMessage").click();
  const events = page.getByRole("group", { name: "Events" });
  await events.getByText("statusUpdate").click();
  assert.deepEqual(await events.locator("summary code").allInnerTexts(), ["task TASK_STATE_SUBMITTED", "statusUpdate TASK_STATE_WORKING"]);
  assert.deepEqual(JSON.parse(await events.locator("pre").innerText()).result, status("WORKING"));

  stream.events(...Array(10).fill(append(artifact("a", "word ".repeat(6000)))));
  stream.response.end(`data: ${JSON.stringify({ jsonrpc: "2.0", id: stream.id, error: { code: -32603, message: "Broke" } })}\r\n\r\n`);
  await badge(page, "SendStreamingMessage", "200, error -32603").waitFor();
  assert.match(await events.innerText(), /13\s+error.*did not keep the 6 events before the last/s);
});
