// Access tokens, from a real provider and made by hand with its keys.
import assert from "node:assert/strict";
import { createPublicKey, generateKeyPairSync, sign } from "node:crypto";
import { after, test } from "node:test";
import { base64url, CompactSign, decodeJwt, decodeProtectedHeader, importJWK } from "jose";
import { AUDIENCE, makeKey, SERVICE, startProvider } from "./provider.mjs";
import { assertRefused, bearer, eventually, resultOf, startAgents } from "./support.mjs";

const provider = await startProvider();
const { issuer } = provider;
const weakKey = generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey;
const [rsa, ec, edwards] = provider.keys;
const agents = await startAgents({ ISSUER: issuer });
after(() => Promise.all([agents.stop(), provider.stop()]));

const now = () => Math.floor(Date.now() / 1000);
const claims = (changes) => ({ iss: issuer, aud: AUDIENCE, sub: "erin", scope: "a2a", exp: now() + 600, ...changes });
const encode = (value) => base64url.encode(JSON.stringify(value));
const publicHalf = (key) => createPublicKey({ key, format: "jwk" });
const as = (token, mount = "oidc") => agents.at(mount, bearer(token));
const downloads = () => provider.requests.filter((path) => path === "/jwks").length;

async function mint(changes, { key = rsa, header, secret } = {}) {
  return new CompactSign(Buffer.from(JSON.stringify(claims(changes))))
    .setProtectedHeader({ alg: key.alg, kid: key.kid, typ: "at+jwt", ...header })
    .sign(secret ?? (await importJWK(key)), { crit: { unknown: true } });
}

test("the provider's token reaches the agent, and many first calls share one download of the keys", async () => {
  const token = await provider.token({ scope: "a2a book" });
  const seen = await Promise.all(Array.from({ length: 8 }, () => as(token).whoami()));
  for (const { name, issuer: from, scopes, claims } of seen) {
    assert.deepEqual([name, from, scopes, claims], [SERVICE.id, issuer, ["a2a", "book"], decodeJwt(token)]);
  }
  assert.equal(downloads(), 1);
});

test("the card names the provider, or the flow with every scope that the card needs", async () => {
  const card = await agents.at("oidc").card();
  const openIdConnectUrl = `${issuer}/.well-known/openid-configuration`;
  assert.deepEqual(card.securitySchemes, { openId: { openIdConnectSecurityScheme: { openIdConnectUrl } } });
  assert.deepEqual(card.securityRequirements, [{ schemes: { openId: { list: ["a2a"] } } }]);
  assert.deepEqual(card.skills[1].securityRequirements, [{ schemes: { openId: { list: ["a2a", "book"] } } }]);

  const metadata = await (await fetch(openIdConnectUrl)).json();
  const shared = { tokenUrl: metadata.token_endpoint, scopes: { a2a: "a2a", book: "book" } };
  for (const [mount, flows] of Object.entries({
    client: { clientCredentials: shared },
    code: { authorizationCode: { ...shared, authorizationUrl: metadata.authorization_endpoint, pkceRequired: true } },
    device: { deviceCode: { ...shared, deviceAuthorizationUrl: metadata.device_authorization_endpoint } },
  })) {
    assert.deepEqual((await agents.at(mount).card()).securitySchemes, { oauth: { oauth2SecurityScheme: { flows } } });
    assert.equal((await as(await provider.token(), mount).whoami()).name, SERVICE.id);
  }
});

test("each algorithm is accepted, and tokens as other providers write them", async () => {
  for (const token of [
    ...[rsa, ec, edwards].map((key) => mint({}, { key })),
    mint({}, { key: edwards, header: { alg: "Ed25519" } }),
    mint({}, { header: { typ: "JWT" } }),
    mint({}, { header: { typ: undefined, kid: undefined } }),
    mint({ aud: ["https://other.example", AUDIENCE], iss: `${issuer}/` }),
    mint({ scope: undefined, scp: ["a2a"] }),
    mint({ nbf: now() + 10, iat: now() + 10.5 }),
  ]) {
    const { name, issuer: from } = await as(await token).whoami();
    assert.deepEqual([name, from], ["erin", issuer]);
  }
});

const stranger = await makeKey("RS256");
const strangerJwk = publicHalf(stranger).export({ format: "jwk" });
const rsaPem = Buffer.from(publicHalf(rsa).export({ type: "spki", format: "pem" }));
const withClaims = async (changes) => (await mint()).replace(/\..*\./, `.${encode(claims(changes))}.`);

for (const [what, token, reason] of [
  ["expired", () => mint({ exp: now() - 60 }), /has expired/],
  ["without an expiry", () => mint({ exp: undefined }), /no expiry/],
  ["with an expiry in words", () => mint({ exp: "never" }), /no number/],
  ["not valid yet", () => mint({ nbf: now() + 300 }), /not valid yet/],
  ["issued in the future", () => mint({ iat: now() + 300 }), /not valid yet/],
  ["for another audience", () => provider.token({ resource: `${AUDIENCE}.test` }), /another audience/],
  ["for no audience", () => mint({ aud: undefined }), /another audience/],
  ["from another issuer", () => mint({ iss: `${issuer}/other` }), /issuer that this agent does not trust/],
  ["without a subject", () => mint({ sub: "" }), /no subject/],
  ["with alg none", () => `${encode({ alg: "none" })}.${encode(claims())}.`, /must be signed with/],
  ["with alg NoNe", () => `${encode({ alg: "NoNe", kid: rsa.kid })}.${encode(claims())}.`, /must be signed with/],
  ["with the public key as an HMAC secret", () => mint({}, { header: { alg: "HS256" }, secret: rsaPem }), /must be signed with/],
  ["whose key is of another algorithm", () => mint({}, { key: ec, header: { kid: rsa.kid } }), /does not publish/],
  ["by an unknown key", () => mint({}, { key: stranger }), /does not publish/],
  ["by an unknown key under a known id", () => mint({}, { key: stranger, header: { kid: rsa.kid } }), /does not match/],
  ["that brings its own key", () => mint({}, { key: stranger, header: { kid: undefined, jwk: strangerJwk, jku: `${issuer}/own` } }), /does not match/],
  ["with changed claims", () => withClaims({ sub: "root" }), /does not match/],
  ["with its signature cut off", async () => (await mint()).replace(/[^.]*$/, ""), /does not match/],
  ["with a signature of zeros", async () => (await mint({}, { key: ec })).replace(/[^.]*$/, "A".repeat(86)), /does not match/],
  ["for another purpose", () => mint({}, { header: { typ: "logout+jwt" } }), /another purpose/],
  ["with a critical header", () => mint({}, { header: { crit: ["unknown"], unknown: 1 } }), /critical/],
  ["that is bound to a key", () => mint({ cnf: { jkt: "thumbprint" } }), /bound to a key/],
  ["that is opaque", () => "opaque", /not a signed JWT/],
  ["of five parts", async () => `${await mint()}.a.b`, /not a signed JWT/],
  ["that is too long", () => mint({ padding: "x".repeat(13_000) }), /16 KiB/],
]) {
  test(`a token ${what} is refused`, async () => {
    const reply = await as(await token()).send("hi");
    assertRefused(reply, 401, reason);
    assert.equal(reply.headers.get("www-authenticate"), 'Bearer error="invalid_token"');
    assert.ok(!provider.requests.includes("/own"));
  });
}

test("a token without the agent's scope gets 403, which names it", async () => {
  const reply = await as(await mint({ scope: "a2a2 book" })).call("ListTasks");
  assertRefused(reply, 403, /scope that you lack: a2a$/);
  assert.equal(reply.headers.get("www-authenticate"), 'Bearer error="insufficient_scope", scope="a2a"');
});

test("tasks belong to issuer and subject: not to a token, its scopes, or a key's holder of the same name", async () => {
  const token = async (changes) => as(await mint(changes, { key: ec }), "mixed");
  const { id } = await (await token({ sub: "alice" })).task("hi");
  assert.equal(resultOf(await (await token({ sub: "alice", scope: "a2a book" })).call("GetTask", { id })).id, id);
  for (const other of [await token({ sub: "Alice" }), as("alice-key", "mixed")]) {
    assert.equal((await other.call("GetTask", { id })).reason, "TASK_NOT_FOUND");
  }
});

test("an agent can narrow the algorithms", async () => {
  assertRefused(await as(await mint(), "mixed").send("hi"), 401, /must be signed with ES256/);
});

test("a claim gives the tenants", async () => {
  const member = async (org) => as(await mint({ org }), "organisations");
  assert.equal((await (await member("acme")).whoami()).tenant, "acme");
  assert.equal((await (await member(["acme", "globex"])).whoami({}, { tenant: "globex" })).tenant, "globex");
  assertRefused(await (await member("acme")).send("hi", {}, { tenant: "globex" }), 403, /may not use/);
  for (const none of [undefined, "", [], 7]) assertRefused(await (await member(none)).send("hi"), 403, /no tenant/);
});

test("a rotated key is picked up, a withdrawn one is dropped, and a weak one is never taken", async () => {
  const old = await provider.token();
  const { id } = await as(old).task("hi");
  provider.useKeys([await makeKey("ES256"), await makeKey("RS256"), { ...weakKey.export({ format: "jwk" }), kid: "weak" }]);
  const rotated = await provider.token();
  assert.equal(decodeProtectedHeader(rotated).kid, provider.keys[0].kid);
  assert.equal((await eventually(async () => (await as(rotated).call("GetTask", { id })).result)).id, id);
  assertRefused(await as(old).send("hi"), 401, /does not publish/);

  const signed = `${encode({ alg: "RS256", kid: "weak" })}.${encode(claims())}`;
  const weak = `${signed}.${sign("sha256", Buffer.from(signed), weakKey).toString("base64url")}`;
  assertRefused(await as(weak).send("hi"), 401, /does not publish/);
});

test("an issuer that is unset or gone lets nobody in, and the reply says which", async () => {
  const token = await provider.token();
  await agents.deploy({});
  assertRefused(await agents.at("oidc", bearer(token), "HTTP+JSON").send("hi"), 500, /issuer must be an https/);
  await agents.deploy({ ISSUER: `${issuer}/gone` });
  assertRefused(await as(await mint({ iss: `${issuer}/gone` })).send("hi"), 503, /keys cannot be fetched/);
  await eventually(() => /"detail":"\S+ answered HTTP 404","event":"keys_failed"/.test(agents.log));
});
