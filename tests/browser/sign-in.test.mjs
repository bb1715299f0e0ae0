/* global chrome */
// The inspector and the extension against the guarded agents of tests/scripted/src/trust.rs.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, test } from "node:test";
import { root } from "../support/workerd.mjs";
import { APP, makeKey, startProvider } from "../trust/provider.mjs";
import { startAgents } from "../trust/support.mjs";
import { button, output, reaches, send } from "./chat.mjs";
import { addAgent, loadExtension } from "./extension.mjs";
import { copiedAsCurl, enterAddress, showPane, sendTo, sidePane, useInspector } from "./inspector.mjs";
import { approve, decline } from "./provider-pages.mjs";
import { BEARER } from "./stub-agent.mjs";

const redirectUris = ["http://127.0.0.1/inspector/"];
const provider = await startProvider({ redirectUris });
after(provider.stop);
const settings = { ISSUER: provider.issuer, CARD_KEY: JSON.stringify(await makeKey("ES256")) };
const world = useInspector(() => startAgents(settings));

async function callerOf(page) {
  await send(page, "whoami");
  await reaches(page, "Completed");
  return JSON.parse(await output(page).innerText());
}

async function openProvider(page) {
  await page.getByLabel("Client ID").fill(APP.id);
  const [window] = await Promise.all([page.context().waitForEvent("page"), button(page, "Sign in").click()]);
  return window;
}

test("the inspector signs in at the card's provider, and renews the token after a reload", async (t) => {
  const page = await world.open(t, world.agent("trust/oidc"));
  assert.equal(await page.getByRole("combobox", { name: "Method" }).inputValue(), `Sign in at ${provider.issuer}`);
  await decline(await openProvider(page));
  await page.getByRole("alert").getByText("access_denied").waitFor();

  await page.getByLabel("Scopes").fill("a2a book");
  await approve(await openProvider(page), "ines");
  await button(page, "Sign out").waitFor();
  const { name, scopes } = await callerOf(page);
  assert.deepEqual([name, scopes], ["ines", ["a2a", "book"]]);

  const key = `credential ${world.agent("trust/oidc")}`;
  const stored = () => page.evaluate((key) => JSON.parse(sessionStorage.getItem(key)), key);
  const credential = await stored();
  credential.session.accessToken = "revoked";
  await page.evaluate(([key, json]) => sessionStorage.setItem(key, json), [key, JSON.stringify(credential)]);
  await page.reload();
  await reaches(page, "Completed");
  assert.equal((await callerOf(page)).name, "ines");
  assert.notEqual((await stored()).session.refreshToken, credential.session.refreshToken);
});

test("a popup that is finished after moving to another agent signs in to the first alone", async (t) => {
  const other = world.stub({ card: BEARER });
  const page = await world.open(t, world.agent("trust/oidc"));
  const popup = await openProvider(page);
  await enterAddress(page, other.address);
  await page.getByLabel("Token", { exact: true }).waitFor();
  await approve(popup, "ines");
  await page.waitForFunction(() => Object.keys(sessionStorage).some((key) => key.startsWith("credential")));

  await sendTo(other, page, "hello");
  assert.deepEqual(other.requests.map(({ headers }) => headers.authorization), [undefined]);
  assert.equal(await button(page, "Sign out").count(), 0);
  await page.goBack();
  await button(page, "Sign out").waitFor();
  assert.equal((await callerOf(page)).name, "ines");
});

test("signing in shows the extended card, and leaves an anonymous conversation for a fresh one", async (t) => {
  const page = await world.open(t, world.agent("trust/optional"));
  await page.getByText("Has an extended card").waitFor();
  await callerOf(page);
  await page.getByLabel("Key", { exact: true }).fill("alice-key");
  await button(page, "Sign in").click();
  await page.getByText("Showing the extended card").waitFor();
  await sidePane(page).getByRole("heading", { name: /alice$/ }).waitFor();
  assert.equal(await page.getByRole("article").count(), 0);
  assert.equal((await callerOf(page)).name, "alice");

  await page.getByRole("combobox", { name: "Show conversation" }).selectOption("1. whoami");
  await page.getByText("from before you signed in").waitFor();
  await reaches(page, "Completed");
  assert.doesNotMatch(await output(page).innerText(), /alice/);
});

test("a key in the query stays out of the wire log, and copy as curl takes it from the shell", async (t) => {
  const page = await world.open(t, world.agent("trust/query"));
  await page.getByLabel("Key", { exact: true }).fill("alice-key");
  await button(page, "Sign in").click();
  await button(page, "Sign out").waitFor();
  assert.equal((await callerOf(page)).name, "alice");

  await showPane(page, "Wire");
  await page.locator("summary", { hasText: "SendStreamingMessage" }).click();
  const input = await copiedAsCurl(page, page);
  assert.doesNotMatch(input + (await page.content()), /alice-key/);
  const printed = execFileSync("sh", { input, env: { PATH: process.env.PATH, A2A_KEY: "bob-key" }, stdio: "pipe" });
  assert.match(String(printed), /"name":"bob"/);
});

test("a required extension is a warning until it is ticked, and then it reaches the agent", async (t) => {
  const page = await world.open(t, world.agent("trust/extensions"));
  const warning = page.getByText("The agent requires the extension");
  await warning.waitFor();
  await page.getByRole("checkbox", { name: "urn:test:required:v1" }).click();
  await page.getByRole("checkbox", { name: "urn:test:required:v1", checked: true }).waitFor();
  assert.equal(await warning.count(), 0);
  assert.deepEqual((await callerOf(page)).extensions, ["urn:test:required:v1"]);
});

test("the inspector verifies a signed card", async (t) => {
  const page = await world.open(t, world.agent("trust/signed"));
  await page.getByText("Signature verified").waitFor();
});

test("the extension signs in through chrome.identity, and its background keeps the renewed token", async (t) => {
  const extension = await loadExtension(t, join(root, "www/extension/dist/chrome"));
  const panel = await extension.openPage("panel.html");
  redirectUris.push(await panel.evaluate(() => chrome.identity.getRedirectURL()));
  provider.useKeys(provider.keys);
  await extension.allowHost("http://127.0.0.1/*");
  await addAgent(panel, world.agent("trust/code"));
  await panel.getByText("Not signed in").click();
  await approve(await openProvider(panel), "xena");
  await button(panel, "Sign out").waitFor();

  const spent = await panel.evaluate(async () => {
    const { agents } = await chrome.storage.local.get("agents");
    agents[0].credential.session.renewAt = 0;
    await chrome.storage.local.set({ agents });
    return agents[0].credential.session.refreshToken;
  });
  await button(panel, "Done").click();
  assert.equal((await callerOf(panel)).name, "xena");
  await (await extension.stopWorker(panel)).restarted;
  assert.equal((await callerOf(panel)).name, "xena");
  const { agents } = await panel.evaluate(() => chrome.storage.local.get("agents"));
  assert.notEqual(agents[0].credential.session.refreshToken, spent);
});
