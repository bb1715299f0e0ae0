// What a real provider and an honest card would not do.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { Session, signInAsClient, signInWithDeviceCode, signInWithIdentity } from "a2a-edge/oauth";
import { card } from "./support/mock-agent.mjs";

const LOGIN = "https://login.test";
const TOKENS = { access_token: "a", token_type: "Bearer", expires_in: 3600 };

const withFlow = (flows) => card({ securitySchemes: { oauth: { oauth2SecurityScheme: { flows } } } });
const withTokenUrl = (tokenUrl) => withFlow({ clientCredentials: { tokenUrl } });
const withDiscovery = (openIdConnectUrl) => card({ securitySchemes: { id: { openIdConnectSecurityScheme: { openIdConnectUrl } } } });

/** A provider that gives each of `replies` in turn. One with `error` is a refusal. */
function mockProvider(...replies) {
  const requests = [];
  function fetch(url, init) {
    const reply = replies[requests.push({ url, ...init, at: Date.now() }) - 1];
    if (reply instanceof Error) throw reply;
    return Response.json(reply, { status: reply.error ? 400 : 200 });
  }
  return { requests, options: { provider: LOGIN, clientId: "c", clientSecret: "s", fetch } };
}

test("a card cannot send the client's secret to another origin, or in the clear", async () => {
  const { requests, options } = mockProvider();
  for (const served of [
    withTokenUrl("https://login.test.other.test/token"),
    withTokenUrl("https://login.test@other.test/token"),
    withFlow({ clientCredentials: { tokenUrl: `${LOGIN}/token`, refreshUrl: "https://other.test/" } }),
    withDiscovery("https://other.test/.well-known/openid-configuration"),
  ]) {
    await assert.rejects(signInAsClient(served, options), { field: "provider", message: /other\.test, which the card names/ });
  }
  const plain = { ...options, provider: "http://login.test" };
  await assert.rejects(signInAsClient(withTokenUrl("http://login.test/token"), plain), { message: /must be an HTTPS address/ });
  await assert.rejects(signInAsClient(withTokenUrl("/token"), options), { message: /must be an HTTPS address/ });
  await assert.rejects(signInAsClient(withTokenUrl(LOGIN), { ...options, provider: undefined }), { field: "provider" });
  await assert.rejects(signInAsClient(card(), options), { field: "scheme" });
  await assert.rejects(signInWithIdentity(card(), options), { field: "permissions" });
  assert.deepEqual(requests, []);
});

test("another file of the provider's origin cannot pose as its discovery document", async () => {
  const document = { issuer: LOGIN, token_endpoint: "https://other.test/token" };
  const { requests, options } = mockProvider(document, document);
  for (const path of ["/uploads/a.json", "/uploads/.well-known/openid-configuration"]) {
    await assert.rejects(signInAsClient(withDiscovery(LOGIN + path), options), { code: "DISCOVERY" });
  }
  assert.deepEqual(requests.map(({ redirect }) => redirect), ["manual", "manual"]);
});

test("clientAuth puts the secret in the form, at renewals after a reload too", async () => {
  const { requests, options } = mockProvider(TOKENS, TOKENS, TOKENS);
  const session = await signInAsClient(withTokenUrl(LOGIN), { ...options, clientAuth: "client_secret_post" });
  await new Session(JSON.parse(JSON.stringify(session.save())), options).bearer({ refused: "a" });
  await signInAsClient(withTokenUrl(LOGIN), options);
  const sent = requests.map(({ body, headers }) => [body.get("client_secret"), headers.authorization]);
  assert.deepEqual(sent, [["s", undefined], ["s", undefined], [null, `Basic ${btoa("c:s")}`]]);
  await assert.rejects(signInAsClient(withTokenUrl(LOGIN), { ...options, clientAuth: "post" }), { field: "clientAuth" });
});

test("a token is renewed shortly before it expires, and a failed renewal is tried again", async (t) => {
  t.mock.timers.enable({ apis: ["Date"] });
  const { options } = mockProvider(TOKENS, new TypeError("fetch failed"), { ...TOKENS, access_token: "b" });
  const { bearer } = await signInAsClient(withTokenUrl(LOGIN), options);
  t.mock.timers.tick(3569_000);
  assert.equal(await bearer({}), "a");
  t.mock.timers.tick(1000);
  await assert.rejects(bearer({}), { code: "NETWORK" });
  assert.deepEqual([await bearer({}), await bearer({ refused: "a" })], ["b", "b"]);
  assert.throws(() => new Session({ version: 2 }), { field: "saved" });
});

test("a device code is polled at the provider's pace, until it is denied, expires or is aborted", async (t) => {
  t.mock.timers.enable({ apis: ["Date", "setTimeout"] });
  const served = withFlow({ deviceCode: { deviceAuthorizationUrl: `${LOGIN}/device`, tokenUrl: `${LOGIN}/token` } });
  const device = { device_code: "d", user_code: "U", verification_uri: `${LOGIN}/enter`, expires_in: 30, interval: 2 };
  const pending = { error: "authorization_pending" };
  async function run(replies, more) {
    const { requests, options } = mockProvider(...replies);
    let outcome;
    const settle = (result) => (outcome = result);
    signInWithDeviceCode(served, { ...options, onCode() {}, ...more }).then(settle, settle);
    while (!outcome) {
      // Reading a reply takes several turns of the event loop.
      for (let turn = 0; turn < 20; turn++) await setImmediate();
      t.mock.timers.tick(1000);
    }
    return { outcome, gaps: requests.slice(1).map(({ at }, index) => Math.round((at - requests[index].at) / 1000)) };
  }
  const { outcome, gaps } = await run([device, pending, { error: "slow_down" }, pending, TOKENS]);
  assert.deepEqual([outcome.save().accessToken, gaps], ["a", [2, 2, 7, 7]]);
  assert.deepEqual((await run([device, { error: "access_denied" }])).outcome.details, [{ error: "access_denied" }]);
  assert.equal((await run([{ ...device, expires_in: 3 }, pending, pending])).outcome.code, "TIMEOUT");
  assert.equal((await run([{ ...device, verification_uri: "javascript:alert(1)" }])).outcome.code, "DISCOVERY");
  const abort = new AbortController();
  assert.equal((await run([device], { signal: abort.signal, onCode: () => abort.abort("enough") })).outcome, "enough");
});
