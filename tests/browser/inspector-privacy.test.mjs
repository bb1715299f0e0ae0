import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { message } from "../package/support/mock-agent.mjs";
import { assertAccessible } from "./accessibility.mjs";
import { button, lastTurn, messageField, output, reaches, send, signIn } from "./chat.mjs";
import { attach, copiedAsCurl, enterAddress, everything, showPane, sidePane, signedIn, useInspector, wireRow } from "./inspector.mjs";
import { BEARER } from "./stub-agent.mjs";

const world = useInspector();

const replying = { SendStreamingMessage: (reply) => reply.events({ message: { ...message("Hello"), contextId: "c" } }).end() };
const tokenField = (page) => page.getByLabel("Token", { exact: true });

test("signing out leaves nothing of a user's for the next", async (t) => {
  const page = await world.open(t, world.agent("keyed"));
  await signedIn(page, "alice-key");
  await send(page, "private earlier");
  await reaches(page, "Completed");
  await button(page, "New conversation").click();
  await send(page, "private later");
  await reaches(page, "Completed");
  await messageField(page).fill("private draft");
  await attach(page, { name: "private.txt", mimeType: "text/plain", buffer: Buffer.from("x") });
  await showPane(page, "Tasks");
  await sidePane(page).getByText("private later").waitFor();
  await showPane(page, "Wire");
  await wireRow(page, "SendStreamingMessage").click();
  await sidePane(page).getByText("private later").waitFor();

  await showPane(page, "Agent");
  await button(page, "Sign out").click();
  await signedIn(page, "bob-key");
  assert.doesNotMatch(await everything(page), /private|alice|SendStreamingMessage/);
});

test("every spelling of an agent's address has the one sign-in", async (t) => {
  const address = world.agent("keyed");
  const spellings = [`${address}/`, `${address}/.well-known/agent-card.json`, `${address}/a2a`, address.replace("http://", "HTTP://")];
  const page = await world.open(t, address);
  await signedIn(page, "alice-key");
  for (const spelling of spellings) {
    await Promise.all([page.waitForResponse(`${address}/.well-known/agent-card.json`), enterAddress(page, spelling)]);
    await button(page, "Sign out").waitFor();
  }
  await page.goto(new URL(`?agent=${address}/`, page.url()).href);
  await button(page, "Sign out").click();
  await tokenField(page).waitFor();
  assert.doesNotMatch(await everything(page), /alice-key/);
});

test("a sign-in at an endpoint whose card is private belongs to the agent, and ends with its sign-out", async (t) => {
  const stub = Object.assign(world.stub({ card: BEARER }), { cardToken: "s3cret" });
  const page = await world.open(t, `${stub.address}/a2a`);
  await signIn(page, "s3cret");
  await page.waitForURL((url) => url.searchParams.get("agent") === stub.address);
  await sidePane(page).getByRole("heading", { name: "Stub 1" }).waitFor();
  await button(page, "Sign out").click();
  await tokenField(page).waitFor();
  assert.doesNotMatch(await everything(page), /s3cret/);
});

test("a draft, a half-typed token and the wire stay with their own agent", async (t) => {
  const [first, second] = ["First", "Second"].map((name) => world.stub({ card: { ...BEARER, name } }));
  const page = await world.open(t, first.address);
  await tokenField(page).fill("for the first");
  await messageField(page).fill("draft for the first");
  await enterAddress(page, second.address);
  await sidePane(page).getByRole("heading", { name: "Second" }).waitFor();
  assert.deepEqual([await tokenField(page).inputValue(), await messageField(page).inputValue()], ["", ""]);
  await showPane(page, "Wire");
  assert.deepEqual(await sidePane(page).locator("summary code").allInnerTexts(), [`GET ${new URL(second.address).pathname}/.well-known/agent-card.json`]);
  await page.goBack();
  await page.getByRole("heading", { name: "First" }).waitFor();
  assert.equal(await messageField(page).inputValue(), "draft for the first");
});

test("copy as curl takes a key in the address from the shell", async (t) => {
  const stub = world.stub({ calls: replying });
  stub.card.supportedInterfaces = [stub.endpoint({ url: `${stub.address}/a2a?key=s3cret` })];
  const page = await world.open(t, `${stub.address}?key=s3cret`);
  await send(page, "hello");
  await showPane(page, "Wire");
  let command;
  for (const name of ["agent-card.json", "SendStreamingMessage"]) {
    await wireRow(page, name).click();
    command = await copiedAsCurl(page, wireRow(page, name));
    assert.doesNotMatch(command, /s3cret/);
  }
  await promisify(execFile)("sh", ["-c", command], { env: { PATH: process.env.PATH, A2A_KEY: "from-shell" } });
  assert.match(stub.requests.at(-1).url, /\?key=from-shell$/);
});

test("a wrong key is refused in the form, and is not kept", async (t) => {
  const page = await world.open(t, world.agent("keyed"));
  await signIn(page, "wrong-key");
  await page.getByRole("alert").getByText("Could not sign in").waitFor();
  assert.equal(await button(page, "Sign out").count(), 0);
  assert.equal(await tokenField(page).inputValue(), "wrong-key");
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify(sessionStorage)), /wrong-key/);
});

test("an expired token is replaced in place, and the chat goes on", async (t) => {
  const stub = Object.assign(world.stub({ card: BEARER, calls: replying }), { token: "old" });
  const page = await world.open(t, stub.address);
  await signedIn(page, "old");
  await send(page, "before");
  await lastTurn(page).getByText("Hello").waitFor();
  stub.token = "new";
  await send(page, "after");
  await page.getByText("The agent refused your credential").waitFor();
  await button(page, "Go to sign-in").click();
  await tokenField(page).and(page.locator(":focus")).waitFor();
  // Direct replies leave no task by which the agent could know its caller again.
  await signIn(page, "new");
  await button(page, "It is still me").click();
  await button(page, "Send again").click();
  await lastTurn(page).getByText("Hello").waitFor();
  assert.deepEqual(await page.getByRole("group", { name: "You" }).allInnerTexts(), ["before", "after"]);
  assert.equal(stub.requests.at(-1).params.message.contextId, "c");
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("signing in again keeps the conversation for the same user, and starts a fresh one for another", async (t) => {
  const page = await world.open(t, world.agent("keyed"));
  await signedIn(page, "alice-key");
  await send(page, "ask");
  await reaches(page, "Needs input");
  for (const [key, turns] of [["alice-key", 1], ["bob-key", 0]]) {
    await button(page, "Sign in again").click();
    await signedIn(page, key);
    assert.equal(await page.getByRole("article").count(), turns);
  }
  await send(page, "for bob");
  await reaches(page, "Completed");
  assert.equal(await output(page).innerText(), "for bob");
});

test("a second user who signs in with no sign-out finds nothing of the first's, also after a reload", async (t) => {
  const page = await world.open(t, world.agent("keyed"));
  await signedIn(page, "alice-key");
  await send(page, "private message");
  await reaches(page, "Completed");
  await messageField(page).fill("private draft");
  await button(page, "Sign in again").click();
  await signedIn(page, "bob-key");
  assert.doesNotMatch(await everything(page), /private|alice|SendStreamingMessage/);
  await page.reload();
  await button(page, "Sign out").waitFor();
  assert.doesNotMatch(await everything(page), /private|alice/);
});

test("a second user who signs in at the agent's endpoint does not arrive as the first", async (t) => {
  const stub = Object.assign(world.stub({ card: BEARER, calls: replying }), { cardToken: "first" });
  const page = await world.open(t, stub.address);
  await signedIn(page, "first");
  await send(page, "private message");
  await lastTurn(page).getByText("Hello").waitFor();
  stub.cardToken = "second";
  await page.goto(new URL(`?agent=${stub.address}/a2a`, page.url()).href);
  await signIn(page, "second");
  await button(page, "I am someone else").click();
  await sidePane(page).getByRole("heading", { name: "Stub 1" }).waitFor();
  assert.doesNotMatch(await everything(page), /private|"first/);
});

test("a task that the agent has lost does not make its user a stranger", async (t) => {
  const task = { id: "t", contextId: "c", status: { state: "TASK_STATE_COMPLETED", message: message("Hello") } };
  const stub = world.stub({ card: BEARER, calls: { SendStreamingMessage: (reply) => reply.events({ task }).end() } });
  const page = await world.open(t, stub.address);
  await signedIn(page, "old");
  await send(page, "before");
  await reaches(page, "Completed");
  await button(page, "Sign in again").click();
  await signIn(page, "new");
  await button(page, "It is still me").click();
  await button(page, "Sign in again").waitFor();
  assert.deepEqual(await page.getByRole("group", { name: "You" }).allInnerTexts(), ["before"]);
});

test("where the agent cannot tell who signs in again, the page asks", async (t) => {
  const stub = Object.assign(world.stub({ card: BEARER, calls: replying }), { token: "first" });
  const page = await world.open(t, stub.address);
  await signedIn(page, "first");
  await send(page, "private message");
  await lastTurn(page).getByText("Hello").waitFor();
  stub.token = "second";
  await button(page, "Sign in again").click();
  await signIn(page, "second");
  await page.getByRole("dialog").waitFor();
  await assertAccessible(page);
  await page.keyboard.press("Escape");
  await page.getByRole("alert").getByText("Could not sign in").waitFor();
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify(sessionStorage)), /second/);

  await signIn(page, "second");
  await button(page, "I am someone else").click();
  await button(page, "Sign in again").waitFor();
  assert.doesNotMatch(await everything(page), /private|"first/);
});

test("a card behind a sign-in names another origin, which gets the credential only once it is allowed", async (t) => {
  const stub = Object.assign(world.stub({ card: BEARER }), { cardToken: "alice-key" });
  stub.card.supportedInterfaces = [stub.endpoint({ url: world.agent("keyed/a2a") })];
  const page = await world.open(t, stub.address);
  const sentThere = [];
  page.on("request", (request) => request.url().startsWith(world.server.url) && sentThere.push(request.url()));
  await signedIn(page, "alice-key");
  await sidePane(page).getByRole("heading", { name: "Stub 1" }).waitFor();
  await messageField(page).fill("hello");
  await page.keyboard.press("Enter");
  await page.waitForFunction(() => document.querySelector("textarea").value === "hello");
  assert.deepEqual(sentThere, []);

  await button(page, `Allow ${world.server.url}`).click();
  await page.getByRole("alert").waitFor({ state: "detached" });
  await send(page, "hello");
  await reaches(page, "Completed");
});
