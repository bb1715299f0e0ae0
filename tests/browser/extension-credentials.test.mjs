/* global chrome */
// What the extension holds belongs to one agent and one sign-in.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { connect } from "a2a-edge";
import { eventually, startAgents } from "../trust/support.mjs";
import { button, lastTurn, messageField, output, reaches, send } from "./chat.mjs";
import { addAgent } from "./extension.mjs";
import { startGate } from "./gate.mjs";
import { agree, choose, entry, everythingStored, panelWithStorage, picker, savedAgents, signInAt, submitSecret, useExtension } from "./panel.mjs";

const world = useExtension(() => startAgents({ CAROL_KEY: "first-key", CAROL_NEXT_KEY: "spare-key" }));

const signInForm = (panel) => panel.getByRole("region", { name: "Sign in" });

async function answersAs(panel, name) {
  await reaches(panel, "Completed");
  assert.equal(JSON.parse(await output(panel).locator("pre").textContent()).name, name);
}

test("signing out leaves nothing of that user, even while the agent is down", async (t) => {
  const gate = await startGate(t, world.server.port);
  const address = `${gate.url}/keyed`;
  const { panel } = await world.open(t, [address]);
  await signInAt(panel, address, "alice-key");
  await messageField(panel).fill("alice's first draft");
  await panel.reload();
  await button(panel, "Agents").click();

  await t.test("another spelling of the address is the same agent", async () => {
    for (const spelling of [`${address}/`, `${address}/.well-known/agent-card.json`]) {
      await addAgent(panel, spelling);
      await panel.waitForFunction(() => !document.querySelector("[name=address]").value);
    }
    assert.deepEqual((await savedAgents(panel)).map((agent) => [agent.address, !!agent.credential]), [[address, true]]);
  });

  // Storage may hold both spellings already.
  const [saved] = await savedAgents(panel);
  const twin = { address: `${address}/`, card: saved.card, endpoint: saved.endpoint, credential: saved.credential };
  await panel.evaluate((agents) => chrome.storage.local.set({ agents }), [saved, twin]);
  await button(panel, "Done").click();
  await choose(panel, /New with .*keyed\/\)/);
  await send(panel, "alice's message");
  await reaches(panel, "Completed");
  await messageField(panel).fill("alice's second draft");
  assert.equal((await everythingStored(panel)).match(/alice's \w+ draft/g).length, 2);

  gate.goDown();
  await button(panel, "Agents").click();
  await entry(panel, address).getByText("Signed in", { exact: true }).click();
  await button(panel, "Sign out").click();
  await panel.getByRole("dialog").getByText("This deletes 1 conversation and your draft.").waitFor();
  await agree(panel, "Sign out");
  await eventually(async () => !/alice/.test(await everythingStored(panel)));

  gate.down = false;
  await button(panel, "Done").click();
  await signInAt(panel, address, "bob-key");
  assert.doesNotMatch(await panel.content(), /alice/);
  assert.equal(await messageField(panel).inputValue(), "");

  await t.test("a sign-out that was cut short is finished by the next panel", async () => {
    await choose(panel, /New with .*keyed\)/);
    await send(panel, "bob's message");
    await reaches(panel, "Completed");
    await messageField(panel).fill("bob's draft");
    await panel.evaluate((agents) => chrome.storage.local.set({ agents }), [{ ...twin, address, credential: undefined }]);
    await panel.reload();
    await eventually(async () => !/bob/.test(await everythingStored(panel)));
  });
});

test("a slow sign-in goes to its own agent, and does not bring back one that was removed", async (t) => {
  const gate = await startGate(t, world.server.port);
  const [slow, other] = [`${gate.url}/keyed`, world.agent("probe")];
  const { panel } = await world.open(t, [slow]);
  await button(panel, "Agents").click();

  async function beginSignIn() {
    await entry(panel, slow).getByText("Not signed in").click();
    const held = gate.hold("reply", /agent-card/);
    await submitSecret(entry(panel, slow), "alice-key");
    return held;
  }

  let release = await beginSignIn();
  await entry(panel, slow).getByRole("button", { name: /^Remove/ }).click();
  await agree(panel, "Remove");
  await panel.getByRole("heading", { name: "Add an agent" }).waitFor();
  release();
  // The host is given back when the sign-in is over.
  await eventually(() => panel.evaluate(async () => (await chrome.permissions.getAll()).origins.length === 0));
  assert.deepEqual(await savedAgents(panel), []);

  await addAgent(panel, slow);
  release = await beginSignIn();
  await addAgent(panel, other);
  await entry(panel, other).waitFor();
  release();
  await button(entry(panel, slow), "Sign out").waitFor();
  assert.deepEqual((await savedAgents(panel)).map(({ credential }) => credential?.secrets.bearer), ["alice-key", undefined]);
});

test("a wrong key is refused, and one that stops working is replaced in place", async (t) => {
  const address = world.agent("trust/rotating");
  const { panel } = await world.open(t, [address]);
  await send(panel, "whoami");
  await submitSecret(signInForm(panel), "wrong-key");
  await signInForm(panel).getByRole("alert").waitFor();
  assert.equal((await savedAgents(panel))[0].credential, undefined);

  await submitSecret(signInForm(panel), "first-key");
  await signInForm(panel).waitFor({ state: "detached" });
  await button(panel, "Send again").click();
  await answersAs(panel, "carol");
  await picker(panel).getByRole("option", { name: "not answered" }).waitFor({ state: "detached" });

  await world.server.deploy({ CAROL_KEY: "second-key", CAROL_NEXT_KEY: "spare-key" });
  await send(panel, "whoami");
  await signInForm(panel).waitFor();
  await messageField(panel).fill("a draft");
  await button(panel, "Agents").click();
  await entry(panel, address).getByText("Sign-in refused").waitFor();
  await button(panel, "Done").click();

  await submitSecret(signInForm(panel), "second-key");
  await signInForm(panel).waitFor({ state: "detached" });
  await button(panel, "Send again").click();
  await answersAs(panel, "carol");
  assert.equal(await panel.getByRole("article").count(), 2);
  assert.equal(await panel.getByRole("alert").count(), 0);
  assert.equal(await messageField(panel).inputValue(), "a draft");
});

test("after an anonymous message, signing in starts a fresh conversation and keeps the old one", async (t) => {
  const address = world.agent("trust/optional");
  const { panel } = await world.open(t, [address]);
  await send(panel, "whoami");
  await reaches(panel, "Completed");
  await signInAt(panel, address, "alice-key");
  await panel.getByText("Your next message starts a new one.").waitFor();

  await messageField(panel).fill("whoami");
  await messageField(panel).press("Enter");
  await lastTurn(panel).getByText('"alice"').first().waitFor();
  await answersAs(panel, "alice");
  assert.equal(await panel.getByRole("article").count(), 1);
  assert.equal(await picker(panel).getByRole("option", { name: "whoami" }).count(), 2);
});

async function signInAgain(panel, address, secret) {
  await button(panel, "Agents").click();
  await entry(panel, address).locator("details").evaluate((details) => (details.open = true));
  await button(entry(panel, address), "Sign in again").click();
  await submitSecret(entry(panel, address), secret);
}

async function hasSignedInAgain(panel, address) {
  await button(entry(panel, address), "Sign in again").waitFor();
  await button(panel, "Done").click();
}

test("a second user who signs in with no sign-out finds nothing of the first's", async (t) => {
  const address = world.agent("keyed");
  const { panel } = await world.open(t, [address]);
  await signInAt(panel, address, "alice-key");
  await send(panel, "alice's message");
  await reaches(panel, "Completed");
  await messageField(panel).fill("alice's draft");

  await signInAgain(panel, address, "bob-key");
  await hasSignedInAgain(panel, address);
  assert.doesNotMatch(await panel.content(), /alice/);
  assert.equal(await messageField(panel).inputValue(), "");
  await eventually(async () => !/alice/.test(await everythingStored(panel)));
  await send(panel, "bob's message");
  await reaches(panel, "Completed");

  await t.test("where the agent no longer has the task, the panel asks before it erases", async () => {
    const bob = await connect(address, { auth: "bob-key" });
    await bob.deleteConversation((await bob.listTasks({ pageSize: 1 })).tasks[0].contextId);
    await signInAgain(panel, address, "alice-key");
    await panel.getByRole("dialog").press("Escape");
    await panel.getByRole("alert").getByText("Could not sign in").waitFor();
    assert.match(await everythingStored(panel), /bob's message.*bob-key/s);
    await submitSecret(entry(panel, address), "alice-key");
    await agree(panel, "I am someone else");
    await eventually(async () => !/bob/.test(await everythingStored(panel)));
  });
});

test("what the last release stored stays for its user, and goes for another", async (t) => {
  const sample = readFileSync(new URL("../release/samples/extension.json", import.meta.url), "utf8");
  const panel = await panelWithStorage(t, JSON.parse(sample.replaceAll(/http:\/\/127\.0\.0\.1:\d+/g, world.server.url)));
  const address = world.agent("keyed");
  // This agent never had the sample's tasks, so only the person can say who they are.
  for (const [key, answer, turns] of [["alice-key", undefined, 4], ["bob-key", "It is still me", 4], ["alice-key", "I am someone else", 0]]) {
    await signInAgain(panel, address, key);
    if (answer) await agree(panel, answer);
    await hasSignedInAgain(panel, address);
    assert.equal(await panel.getByRole("article").count(), turns);
    assert.equal((await savedAgents(panel))[0].credential.secrets.bearer, key);
  }
  await eventually(async () => !/Olá/.test(await everythingStored(panel)));
});
