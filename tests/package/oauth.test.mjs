/* global manual, oauth, returned */
// Each flow, against a real provider, reaches a protected agent on our Worker.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { connect } from "a2a-edge";
import { Session, offersOf, signInAsClient, signInWithDeviceCode } from "a2a-edge/oauth";
import { build } from "esbuild";
import { approve, decline, enterDeviceCode } from "../browser/provider-pages.mjs";
import { launchHeadlessShell } from "../support/chromium.mjs";
import { blocksOf } from "../support/manual.mjs";
import { root } from "../support/workerd.mjs";
import { APP, SERVICE, startProvider } from "../trust/provider.mjs";
import { findings, startAgents } from "../trust/support.mjs";
import { cli, startCli } from "./support/cli.mjs";
import { openPage, serveFiles } from "./support/pages.mjs";
import { serveFixture } from "./support/fixture-site.mjs";

const [browser, site] = await Promise.all([launchHeadlessShell(), serveFixture("oauth-page.js")]);
const provider = await startProvider({ redirectUris: [site.url] });
const server = await startAgents({ ISSUER: provider.issuer });
after(() => Promise.all([browser.close(), site.stop(), provider.stop(), server.stop()]));

const at = (mount) => `${server.url}/trust/${mount}`;
const cardAt = async (mount) => (await connect(at(mount))).card;
const whoami = async (mount, auth) => findings((await (await connect(at(mount), { auth })).send("whoami")).task);
const tokenRequests = () => provider.requests.filter((path) => path === "/token").length;

const asService = { provider: provider.issuer, clientId: SERVICE.id, clientSecret: SERVICE.secret };
const asApp = { provider: provider.issuer, clientId: APP.id };

test("client credentials reach the agent, by the card's flow or by discovery, with the scopes asked for", async () => {
  assert.deepEqual(offersOf(await cardAt("client")).map(({ flows, origins, scopes }) => [flows, origins, scopes]), [
    [["clientCredentials"], [provider.issuer], ["a2a"]],
  ]);
  const plain = await whoami("client", await signInAsClient(await cardAt("client"), asService));
  assert.deepEqual([plain.name, plain.scopes], [SERVICE.id, ["a2a"]]);
  const wider = await signInAsClient(await cardAt("oidc"), { ...asService, scopes: ["a2a", "book"] });
  assert.deepEqual((await whoami("oidc", wider)).scopes, ["a2a", "book"]);

  const elsewhere = await signInAsClient(await cardAt("oidc"), { ...asService, parameters: { resource: "https://other.example" } });
  await assert.rejects(whoami("oidc", elsewhere), { code: "UNAUTHENTICATED", status: 401 });
  await assert.rejects(signInAsClient(await cardAt("client"), { ...asService, clientSecret: "wrong" }), {
    code: "UNAUTHENTICATED",
    details: [{ error: "invalid_client" }],
  });
});

test("calls that the agent refuses together share one renewal", async () => {
  const saved = (await signInAsClient(await cardAt("client"), asService)).save();
  const agent = await connect(at("client"), { auth: new Session({ ...saved, accessToken: "revoked" }, asService) });
  const before = tokenRequests();
  await Promise.all(Array.from({ length: 10 }, () => agent.send("reply Hi")));
  assert.equal(tokenRequests() - before, 1);
});

test("the command line signs in as a client", async () => {
  const words = ["send", at("client"), "whoami", "--provider", provider.issuer, "--client-id", SERVICE.id];
  const { stdout } = await cli([...words, "--oauth-parameter", "scope=a2a book"], { env: { A2A_CLIENT_SECRET: SERVICE.secret } });
  assert.deepEqual(JSON.parse(stdout).scopes, ["a2a", "book"]);
});

// Each waits five seconds for its first poll.
describe("a device code", { concurrency: true }, () => {
  async function approveCode(t, { url, code }, name) {
    const page = await openPage(t, browser, "about:blank");
    await enterDeviceCode(page, url, code);
    await approve(page, name);
  }

  test("reaches the agent, and its refresh token is used once for all waiting calls", async (t) => {
    const shown = Promise.withResolvers();
    const signingIn = signInWithDeviceCode(await cardAt("device"), { ...asApp, onCode: shown.resolve, signal: t.signal });
    const [session] = await Promise.all([signingIn, shown.promise.then((code) => approveCode(t, code, "dora"))]);
    assert.equal((await whoami("device", session)).name, "dora");

    const renewals = [];
    const stale = { ...JSON.parse(JSON.stringify(session.save())), renewAt: Date.now() };
    const restored = new Session(stale, { onRenewal: (saved) => renewals.push(saved) });
    const callers = await Promise.all(Array.from({ length: 10 }, () => whoami("device", restored)));
    assert.deepEqual([...new Set(callers.map(({ name }) => name))], ["dora"]);
    assert.deepEqual(renewals, [restored.save()]);
    assert.notEqual(renewals[0].refreshToken, stale.refreshToken);
    await assert.rejects(whoami("device", new Session(stale)), { code: "UNAUTHENTICATED", message: /Sign in again.*invalid_grant/ });
  });

  test("signs the command line in, by discovery", async (t) => {
    const sending = startCli(["send", at("oidc"), "whoami", "--provider", provider.issuer, "--client-id", APP.id]);
    t.after(() => sending.child.kill());
    const [, code, url] = await sending.says(/enter (\S+) at (\S+)\n/);
    await approveCode(t, { url, code }, "eve");
    assert.equal(JSON.parse((await sending.result).stdout).name, "eve");
  });
});

/** Starts a flow of the page with a click. The promise `outcome` there gets its session or its failure. */
async function start(t, flow, mount) {
  const page = await openPage(t, browser, site.url);
  await page.evaluate(
    ([flow, card, options]) => {
      document.querySelector("main").innerHTML = "<button>Go</button>";
      document.onclick = () => (globalThis.outcome = oauth[flow](card, options).catch(({ code, message }) => ({ code, message })));
    },
    [flow, await cardAt(mount), asApp],
  );
  const popup = flow === "signInWithPopup" && page.waitForEvent("popup");
  await page.getByRole("button").click();
  return { page, popup: await popup };
}

/** Who the agent takes the session in the page's promise `name` for, or else the failure there. */
const callerIn = (page, name, mount) =>
  page.evaluate(
    async ([name, url]) => {
      const auth = await globalThis[name];
      if (!auth.bearer) return auth;
      const { task } = await (await globalThis.connect(url, { auth })).send("whoami");
      return task.artifacts[0].parts[0].data.name;
    },
    [name, at(mount)],
  );

test("PKCE in a popup reaches the agent, and a declined or closed popup says so", async (t) => {
  const signedIn = await start(t, "signInWithPopup", "code");
  await approve(signedIn.popup, "pat");
  assert.equal(await callerIn(signedIn.page, "outcome", "code"), "pat");

  const declined = await start(t, "signInWithPopup", "oidc");
  await decline(declined.popup);
  assert.match((await callerIn(declined.page, "outcome")).message, /^The provider refused: .*access_denied/);

  const closed = await start(t, "signInWithPopup", "oidc");
  await closed.popup.locator("[name=login]").waitFor();
  await closed.popup.close();
  assert.match((await callerIn(closed.page, "outcome")).message, /the popup was closed/);
});

test("PKCE by redirect reaches the agent, ignores another's answer, and leaves no code in the address", async (t) => {
  const { page } = await start(t, "signInWithRedirect", "oidc");
  await page.locator("[name=login]").waitFor();
  const login = page.url();
  await page.goto(`${site.url}?code=planted&state=other`);
  assert.equal(await page.evaluate(() => returned), undefined);

  await page.goto(login);
  await approve(page, "rae");
  await page.waitForFunction(() => globalThis.returned);
  assert.equal(await callerIn(page, "returned", "oidc"), "rae");
  assert.deepEqual([page.url(), await page.evaluate(() => sessionStorage.length)], [site.url, 0]);
});

test("the manual's page signs in, and stays so across a reload", async (t) => {
  const code = blocksOf("client", "ts").find((block) => block.includes("finishSignIn"));
  const contents = code.replace('connect("https://agent.example"', `connect("${at("oidc")}"`).replace("https://login.example", provider.issuer);
  const directory = mkdtempSync(join(tmpdir(), "a2a-edge-sign-in-"));
  const own = await serveFiles(directory);
  t.after(() => (own.stop(), rmSync(directory, { recursive: true })));
  await build({ stdin: { contents, loader: "ts", resolveDir: root }, outfile: join(directory, "page.js"), bundle: true, format: "esm" });
  writeFileSync(join(directory, "index.html"), '<!doctype html><script type="module">globalThis.manual = await import("./page.js")</script>');

  const page = await openPage(t, browser, `${own.url}/index.html`);
  async function caller() {
    await page.waitForFunction(() => globalThis.manual);
    return page.evaluate(() => manual.agent.send("whoami").then(({ task }) => task.artifacts[0].parts[0].data.name, ({ code }) => code));
  }
  assert.equal(await caller(), "UNAUTHENTICATED");
  await page.evaluate(() => void manual.signIn());
  await approve(page, "uma");
  assert.equal(await caller(), "uma");
  await page.reload();
  assert.equal(await caller(), "uma");
});
