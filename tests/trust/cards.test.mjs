// Signed cards: ours in the official SDKs and in our client, and theirs in our client.
import assert from "node:assert/strict";
import { once } from "node:events";
import { get } from "node:http";
import { json } from "node:stream/consumers";
import { after, test } from "node:test";
import { connect } from "a2a-edge";
import { calculateJwkThumbprint, decodeProtectedHeader } from "jose";
import { cli } from "../package/support/cli.mjs";
import { javaScriptSigner, startPythonSigner } from "./signers.mjs";
import { apiKey, resultOf, startAgents } from "./support.mjs";

async function keygen(...options) {
  const { stdout, stderr } = await cli(["keygen", ...options]);
  return { secret: stdout, private: JSON.parse(stdout), public: JSON.parse(stderr.trim().split("\n").at(-1)) };
}

const python = startPythonSigner();
const SDKS = { JavaScript: javaScriptSigner, Python: python };
const keys = await Promise.all([keygen(), keygen("--algorithm", "eddsa"), keygen("--algorithm", "RS256")]);
const agents = await startAgents();
after(() => Promise.all([agents.stop(), python.stop()]));

const signed = agents.at("signed", apiKey("alice"));
const CARD_URL = `${signed.base}/.well-known/agent-card.json`;
const keySetOf = ({ base }) => fetch(`${base}/.well-known/jwks.json`);

/** Cards are cached for each `fetch` function. */
const connectAfresh = (url, options) => connect(url, { ...options, fetch: (...request) => fetch(...request) });

/** What our client makes of a card. */
async function checked(card, key) {
  const fetch = async () => Response.json(card);
  return (await connect(CARD_URL, { fetch, verify: { keys: [key], required: false } })).signature;
}

function* alterations(card) {
  for (const alter of [
    (copy) => (copy.supportedInterfaces[0].url = "https://other.example/a2a"),
    (copy) => (copy.skills[1].description += "!"),
    (copy) => copy.skills.pop(),
  ]) {
    const copy = structuredClone(card);
    alter(copy);
    yield copy;
  }
}

for (const key of keys) {
  const { alg, kid } = key.public;

  test(`a card that we sign with ${alg} verifies in both SDKs and in our client, until it is changed`, async () => {
    await agents.deploy({ CARD_KEY: key.secret });
    const card = await signed.card();
    assert.deepEqual([card.name, card.skills[0].tags, card.securityRequirements[0].schemes.apiKey], ["Témoin 证人", [], {}]);
    const header = decodeProtectedHeader(card.signatures[0]);
    assert.deepEqual(header, { alg, kid, typ: "JOSE", jku: `${signed.base}/.well-known/jwks.json` });
    assert.deepEqual(await (await fetch(header.jku)).json(), { keys: [key.public] });

    const whole = { status: "verified", keyId: kid, uncovered: [] };
    assert.deepEqual((await connectAfresh(signed.base, { verify: "required" })).signature, whole);
    const extended = resultOf(await signed.call("GetExtendedAgentCard"));
    // Asked with no version, the card has the members of 0.3 as well.
    const hybrid = await (await fetch(CARD_URL)).json();
    assert.deepEqual([card.url, hybrid.url], [undefined, `${signed.base}/a2a`]);
    for (const genuine of [extended, hybrid]) assert.deepEqual(await checked(genuine, key.public), whole);
    assert.ok((await checked({ ...hybrid, url: "https://other.example" }, key.public)).uncovered.includes("url"));
    for (const [name, sdk] of Object.entries(SDKS)) {
      for (const genuine of [card, extended, hybrid]) assert.equal(await sdk.verifies(genuine, key.public), true, name);
      for (const altered of alterations(card)) assert.equal(await sdk.verifies(altered, key.public), false, name);
    }
    for (const altered of alterations(card)) assert.equal((await checked(altered, key.public)).status, "invalid");
  });

  for (const [name, sdk] of Object.entries(SDKS)) {
    test(`a card that the ${name} SDK signs with ${alg} verifies in our client, until it is changed`, async () => {
      const card = await sdk.sign({ ...(await signed.card()), signatures: [] }, key.private);
      const { status, uncovered } = await checked(card, key.public);
      assert.equal(status, "verified");
      assert.ok(uncovered.includes("securityRequirements"), "the SDKs leave a requirement with no scopes unsigned");
      for (const altered of alterations(card)) assert.equal((await checked(altered, key.public)).status, "invalid");
    });
  }
}

test("a changed scheme fails in our client and in the Python SDK", async () => {
  await agents.deploy({ CARD_KEY: keys[0].secret });
  const card = await signed.card();
  card.securitySchemes.apiKey.apiKeySecurityScheme.location = "query";
  assert.equal((await checked(card, keys[0].public)).status, "invalid");
  assert.equal(await python.verifies(card, keys[0].public), false);
});

test("during a rotation both keys sign and are published, and afterwards only the new one", async () => {
  const [old, next] = keys;
  await agents.deploy({ CARD_KEY: old.secret, CARD_NEXT_KEY: next.secret });
  const both = agents.at("resigned");
  assert.deepEqual((await (await keySetOf(both)).json()).keys, [old.public, next.public]);
  for (const { public: key } of [old, next]) {
    assert.equal((await connectAfresh(both.base, { verify: { keys: [key] } })).signature.keyId, key.kid);
    for (const sdk of Object.values(SDKS)) assert.equal(await sdk.verifies(await both.card(), key), true);
  }
  const headers = { "If-None-Match": (await fetch(CARD_URL)).headers.get("etag") };
  assert.equal((await fetch(CARD_URL, { headers })).status, 304);

  await agents.deploy({ CARD_KEY: next.secret });
  assert.equal((await fetch(CARD_URL, { headers })).status, 200);
  await assert.rejects(connectAfresh(signed.base, { verify: { keys: [old.public] } }), /no trusted key/);
  assert.equal((await connectAfresh(signed.base, { verify: "required" })).signature.keyId, next.public.kid);
});

test("a key with no id is named by its thumbprint", async () => {
  await agents.deploy({ CARD_KEY: JSON.stringify({ ...keys[0].private, kid: undefined, key_ops: ["sign"] }, null, 2) });
  const { keyId } = (await connectAfresh(signed.base, { verify: "required" })).signature;
  assert.equal(keyId, await calculateJwkThumbprint(keys[0].public));
});

test("a card is signed only for the hosts that the operator named, and not over plain HTTP", async () => {
  await agents.deploy({ CARD_KEY: keys[0].secret });
  const signedAt = [];
  for (const scheme of ["https", "http"]) {
    for (const host of ["agent.example", "sub.agent.example", "agent.example.test", "localhost"]) {
      const [response] = await once(get(CARD_URL, { headers: { host, "Test-Proto": scheme } }), "response");
      const card = await json(response);
      if (card.signatures) signedAt.push(new URL(card.supportedInterfaces[0].url).origin);
    }
  }
  assert.deepEqual(signedAt, ["https://agent.example"]);
  // ES256 signatures are random, so equal ones were made once.
  assert.deepEqual((await signed.card()).signatures, (await signed.card()).signatures);
});

test("a missing or unusable key fails closed, and is never quoted", async () => {
  const broken = JSON.stringify({ ...keys[0].private, x: "AAAA" });
  for (const CARD_KEY of ["", "not JSON", JSON.stringify(keys[0].public), broken]) {
    await agents.deploy({ CARD_KEY });
    const response = await fetch(CARD_URL);
    assert.equal(response.status, 500);
    const told = await response.text();
    assert.match(told, /wrangler secret put CARD_KEY/);
    assert.ok(!(told + agents.log).includes(keys[0].private.d));
  }
});

test("an agent that does not sign leaves the key set's path to the application", async () => {
  assert.equal(await (await keySetOf(agents.at("header"))).text(), "No such page");
});

test("keygen names its algorithms", async () => {
  const { code, stdout, stderr } = await cli(["keygen", "--algorithm", "HS256"]);
  assert.deepEqual([code, stdout], [2, ""]);
  assert.match(stderr, /ES256, EdDSA, RS256/);
});
