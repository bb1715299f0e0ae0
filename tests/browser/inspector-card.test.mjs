import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { message, task } from "../package/support/mock-agent.mjs";
import { button, messageField, send, showsEveryChunkOnce } from "./chat.mjs";
import { copiedAsCurl, enterAddress, PHONE, sendTo, showPane, sidePane, useInspector, useInterface, wireRow } from "./inspector.mjs";
import { BEARER } from "./stub-agent.mjs";

const world = useInspector();

const heading = (page, name) => sidePane(page).getByRole("heading", { name }).first();

test("Connect shows an edited agent as it is now, and a stopped one as stopped", async (t) => {
  const stub = world.stub();
  const page = await world.open(t, stub.address);
  await heading(page, "Stub").waitFor();
  stub.card.name = "Edited";
  await button(page, "Connect").click();
  await heading(page, "Edited").waitFor();

  stub.isDown = true;
  await button(page, "Connect").click();
  await page.getByRole("alert").getByText("Could not connect").waitFor();
  assert.equal(await page.getByText("Edited").count(), 0);
  await showPane(page, "Wire");
  assert.equal(await wireRow(page, `${new URL(stub.address).pathname}/.well-known/agent-card.json`).locator(".badge").innerText(), "No answer");
  stub.isDown = false;
  await button(page, "Try again").click();
  await page.getByRole("heading", { name: "Edited" }).waitFor();
});

test("a wrong address says what is wrong with it, on whichever tab a phone shows", async (t) => {
  world.site.app.use("/blog", (_request, response) => response.send("<!doctype html><title>A blog</title><p>Hello"));
  const page = await world.open(t, world.agent("open").replace("http://", ""), PHONE);
  await messageField(page).waitFor();
  await showPane(page, "Wire");
  const causes = [
    ["  ", /Enter the agent's address/],
    ["localhost:99999", /"99999" is not a port/],
    ["127.0.0.1:80a/agent", /"80a" is not a port/],
    ["my agent", /"my agent" is not a web address/],
    ["ws://127.0.0.1/agent", /starts with https/],
    [`${world.site.url}/blog`, /web page/],
  ];
  for (const [address, cause] of causes) {
    await enterAddress(page, address);
    await page.getByRole("alert").getByText(cause).waitFor();
    assert.doesNotMatch(await page.getByRole("alert").innerText(), /CORS|TypeError/);
  }
});

test("of two like interfaces one is in use, and either can be chosen without losing the focus", async (t) => {
  const stub = world.stub();
  stub.card.supportedInterfaces = ["east", "west"].map((side) => stub.endpoint({ url: `${stub.address}/a2a/${side}` }));
  const page = await world.open(t, stub.address);
  assert.match(await page.locator("label", { hasText: "In use" }).innerText(), /east/);
  await useInterface(page, "west");
  assert.match(await page.locator("label", { hasText: "In use", has: page.locator(":focus") }).innerText(), /west/);
  await sendTo(stub, page, "hello");
  assert.match(stub.requests[0].url, /west$/);
});

test("a card with only gRPC is shown, and so is one with nothing that a browser can call", async (t) => {
  const stub = world.stub();
  stub.card.supportedInterfaces = [stub.endpoint({ protocolBinding: "GRPC", url: new URL(stub.address).host })];
  const page = await world.open(t, stub.address);
  await heading(page, "Say").waitFor();
  await sidePane(page).getByText("A browser cannot speak gRPC").waitFor();

  stub.card = { name: "Old", protocolVersion: "0.3.0", url: new URL(stub.address).host, preferredTransport: "GRPC" };
  await button(page, "Connect").click();
  await page.getByRole("alert").getByText("no usable endpoint").waitFor();
  await heading(page, "Old").waitFor();
  assert.deepEqual(JSON.parse(await sidePane(page).locator("pre").innerText()), stub.card);
});

test("the chat works over gRPC-Web, and curl repeats its bytes", async (t) => {
  const page = await world.open(t, world.agent("open"));
  await useInterface(page, "grpc-web");
  await send(page, "chunks 5 1 4");
  await showsEveryChunkOnce(page, 5);
  await showPane(page, "Wire");
  const row = wireRow(page, "SendStreamingMessage");
  await row.click();
  await row.getByText("content-type: application/grpc-web").first().waitFor();
  const printed = execFileSync("sh", { input: await copiedAsCurl(page, row), stdio: "pipe" });
  assert.match(String(printed), /chunks 5 1 4.*grpc-status: ?0/s);
});

test("task rows differ, a missing total is not 0, and a change of tab loses nothing", async (t) => {
  const asked = { ...message("Same question"), role: "ROLE_USER" };
  const tasks = ["task-aaaaaa", "task-bbbbbb"].map((id) => task("COMPLETED", { id, history: [asked, message("Done")] }).task);
  const page = await world.open(t, world.stub({ card: BEARER, calls: { ListTasks: (reply) => reply.result({ tasks }) } }).address);
  const token = page.getByLabel("Token", { exact: true });
  await token.fill("half-ty");
  await showPane(page, "Tasks");
  await page.getByRole("combobox", { name: "State" }).selectOption("Completed");
  await sidePane(page).getByText("2 on this page").waitFor();
  const rows = await sidePane(page).locator("summary").allInnerTexts();
  assert.match(rows.join("|"), /^Same question.*aaaaaa\|Same question.*bbbbbb$/s);

  await showPane(page, "Agent");
  await token.and(page.locator(":focus")).waitFor();
  assert.equal(await token.inputValue(), "half-ty");
  await showPane(page, "Tasks");
  assert.equal(await page.getByRole("combobox", { name: "State" }).inputValue(), "TASK_STATE_COMPLETED");
});
