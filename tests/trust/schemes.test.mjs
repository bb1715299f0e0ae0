// Keys, passwords, certificates, a custom authenticator, and how requirements combine.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { apiKey, assertRefused, bearer, findings, message, resultOf, startAgents } from "./support.mjs";

const agents = await startAgents();
after(() => agents.stop());

const basic = (credential) => ({ Authorization: `Basic ${btoa(credential)}` });
const certificate = (facts) => ({
  "Test-Cf": JSON.stringify({
    tlsClientAuth: {
      ...{ certPresented: "1", certVerified: "SUCCESS", certRevoked: "0" },
      ...{ certIssuerDN: "CN=Test CA", certSubjectDN: "CN=gateway", ...facts },
    },
  }),
});
const keyIn = (location, name) => ({ apiKey: { apiKeySecurityScheme: { location, name } } });

const PLACES = {
  header: {
    present: (key) => [{ "x-api-key": key }],
    schemes: keyIn("header", "X-API-Key"),
    challenge: 'ApiKey in="header", name="X-API-Key"',
  },
  query: {
    present: (key) => [{}, `?other=1&key=${key}`],
    schemes: keyIn("query", "key"),
    challenge: 'ApiKey in="query", name="key"',
  },
  cookie: {
    present: (key) => [{ Cookie: `monkey=bob-key; key=${key}; theme=dark` }],
    schemes: keyIn("cookie", "key"),
    challenge: 'ApiKey in="cookie", name="key"',
  },
  basic: {
    present: (key) => [basic(`alice:${key}`)],
    schemes: { basic: { httpAuthSecurityScheme: { scheme: "Basic" } } },
    challenge: 'Basic realm="trust-basic", charset="UTF-8"',
  },
};

for (const [mount, { present, schemes, challenge }] of Object.entries(PLACES)) {
  test(`a key is taken where the card says, and nowhere else: ${mount}`, async () => {
    const card = await agents.at(mount).card();
    assert.deepEqual(card.securitySchemes, schemes);
    assert.deepEqual(card.securityRequirements, [{ schemes: { [Object.keys(schemes)[0]]: {} } }]);
    const elsewhere = Object.values(PLACES).filter((place) => place.present !== present);
    for (const binding of ["JSONRPC", "HTTP+JSON"]) {
      const send = ([headers, query]) => agents.at(mount, headers, binding).call("SendMessage", message("whoami"), query);
      assert.equal(findings(resultOf(await send(present("alice-key"))).task).name, "alice");
      const wrong = ["", "alice-ke", "alice-key2", "ALICE-KEY"].map(present);
      for (const attempt of [[{}], [bearer("alice-key")], ...wrong, ...elsewhere.map((it) => it.present("alice-key"))]) {
        const reply = await send(attempt);
        assert.deepEqual([reply.status, reply.reason], [401, "UNAUTHENTICATED"], JSON.stringify(attempt));
        assert.equal(reply.headers.get("www-authenticate"), challenge);
      }
    }
  });
}

test("a password works only with its own user name", async () => {
  for (const credential of ["bob:alice-key", "alice-key", ":alice-key", "alice:"]) {
    assertRefused(await agents.at("basic", basic(credential)).send("hi"), 401, /user name or password/);
  }
  assertRefused(await agents.at("basic", { Authorization: "Basic ???" }).send("hi"), 401, /unreadable/);
});

test("a page of another origin cannot use the browser's cookie, certificate or remembered password", async () => {
  const foreign = { Origin: "https://other.example" };
  const cookie = { Cookie: "key=alice-key" };
  for (const origin of [foreign, { Origin: "null" }, { "Sec-Fetch-Site": "cross-site" }]) {
    assertRefused(await agents.at("cookie", { ...cookie, ...origin }).send("hi"), 403, /Pages of this origin/);
    assertRefused(await agents.at("certificate", { ...certificate(), ...origin }).send("hi"), 403, /Pages of this origin/);
  }
  for (const Origin of ["https://app.example", agents.url]) {
    assert.equal((await agents.at("cookie", { ...cookie, Origin }).whoami()).name, "alice");
  }
  // A body of no type needs no preflight. JSON does, so its password is one that the page set itself.
  const headers = { ...basic("alice:alice-key"), ...foreign };
  const body = new Blob([JSON.stringify(message("hi"))]);
  const unasked = await fetch(`${agents.at("basic").base}/a2a/message:send`, { method: "POST", headers, body });
  assert.equal(unasked.status, 403);
  assert.equal((await agents.at("basic", headers).whoami()).name, "alice");
});

test("a client certificate must be verified, unrevoked and from the named authority", async () => {
  assert.deepEqual((await agents.at("certificate").card()).securitySchemes, { mutualTls: { mtlsSecurityScheme: {} } });
  const { name, issuer } = await agents.at("certificate", certificate()).whoami();
  assert.deepEqual([name, issuer], ["CN=gateway", "x509:CN=Test CA"]);
  for (const [headers, reason] of [
    [{}, /Send a client certificate/],
    [{ "Cf-Cert-Verified": "true", "Cf-Cert-Subject-Dn": "CN=gateway" }, /Send a client certificate/],
    [certificate({ certPresented: "0", certVerified: "NONE" }), /Send a client certificate/],
    [certificate({ certVerified: "FAILED:self signed certificate" }), /not verified/],
    [certificate({ certRevoked: "1" }), /revoked/],
    [certificate({ certIssuerDN: "CN=Test CA 2" }), /authority/],
    [certificate({ certSubjectDN: "" }), /empty/],
  ]) {
    assertRefused(await agents.at("certificate", headers).send("hi"), 401, reason);
  }
});

test("any one requirement lets a caller in, if all of its schemes are met", async () => {
  const card = await agents.at("combined").card();
  assert.deepEqual(card.securityRequirements, [{ schemes: { apiKey: {}, mutualTls: {} } }, { schemes: { basic: {} } }]);
  const at = (...headers) => agents.at("combined", Object.assign({}, ...headers));
  assert.equal((await at(apiKey("alice"), certificate()).whoami()).name, "alice");
  assert.equal((await at(basic("bob:bob-key")).whoami()).name, "bob");
  for (const half of [apiKey("alice"), certificate()]) {
    assertRefused(await at(half).send("hi"), 401, /header X-API-Key and a client certificate, or a user name/);
  }
  assertRefused(await at(apiKey("alice"), certificate({ certSubjectDN: "CN=other" })).send("hi"), 401, /lists/);
  assertRefused(await at(apiKey("eve"), certificate()).send("hi"), 401, /API key/);
});

test("where anonymous callers are let in too, a wrong key is still refused", async () => {
  assert.deepEqual((await agents.at("optional").card()).securityRequirements.at(-1), { schemes: {} });
  assert.equal((await agents.at("optional").whoami()).name, null);
  assertRefused(await agents.at("optional", apiKey("eve")).send("hi"), 401, /not valid/);
  const { id } = await agents.at("optional", apiKey("alice")).task("hi");
  assert.equal((await agents.at("optional").call("GetTask", { id })).reason, "TASK_NOT_FOUND");
});

test("a custom authenticator names the caller, and fails closed", async () => {
  const as = (session) => agents.at("custom", { "X-Session": session });
  assert.deepEqual((await as("").card()).securitySchemes, keyIn("header", "X-Session"));
  const { name, issuer, claims } = await as("dana.alice-key").whoami();
  assert.deepEqual([name, issuer, claims], ["dana", "sessions", { method: "POST" }]);
  assertRefused(await as("dana.guess").send("hi"), 401, /not valid/);
  assertRefused(await as("crash.").send("hi"), 503, /^The credential cannot be checked. Try again$/);
  assertRefused(await as("unset.").send("hi"), 503, /wrangler secret put UNSET_KEY/);
});

test("a missing secret shuts the door and says what to set, and a rotated key keeps its caller's tasks", async () => {
  const as = (key) => agents.at("rotating", bearer(key), "HTTP+JSON");
  await agents.deploy({ CAROL_KEY: "first" });
  for (const key of ["first", ""]) assertRefused(await as(key).send("hi"), 500, /wrangler secret put CAROL_NEXT_KEY/);

  await agents.deploy({ CAROL_KEY: "first", CAROL_NEXT_KEY: "second\n" });
  const { id } = await as("first").task("hi");
  assert.equal(resultOf(await as("second").call("GetTask", { id })).id, id);

  await agents.deploy({ CAROL_KEY: "third", CAROL_NEXT_KEY: "third" });
  const listed = resultOf(await as("third").call("ListTasks")).tasks.map((task) => task.id);
  assert.deepEqual(listed, [id]);
  const retired = await as("first").call("GetTask", { id });
  assertRefused(retired, 401, /bearer key is not valid/);
  assert.equal(retired.headers.get("www-authenticate"), 'Bearer error="invalid_token"');
});
