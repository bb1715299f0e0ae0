import assert from "node:assert/strict";
import { test } from "node:test";
import { AgentCard, generateAgentCardSignature } from "@a2a-js/sdk";
import { connect } from "a2a-edge";
import { FlattenedSign, exportJWK, generateKeyPair } from "jose";
import { serve } from "./support/http.mjs";
import { card } from "./support/mock-agent.mjs";

const CARD = card({
  name: "Grüße 日本語 🦀",
  description: 'Line\nbreak, "quotes", \u2028 and \u007f',
  version: "1",
  capabilities: {
    streaming: false,
    extensions: [{ uri: "urn:x", params: { "\uff5e": 1e21, "😀": 0.5, 10: "ten", 9: [true], é: "" } }],
  },
  defaultInputModes: [],
  defaultOutputModes: ["text/plain"],
  skills: [{ id: "hôtel", name: "Hôtel", description: "", tags: [] }],
  securitySchemes: {
    key: { httpAuthSecurityScheme: { scheme: "Bearer" } },
    oauth: { oauth2SecurityScheme: { flows: { clientCredentials: { tokenUrl: "https://login.test/token", scopes: {} } } } },
  },
  securityRequirements: [{ schemes: { oauth: { list: ["read"] } } }, { schemes: { key: { list: [] } } }],
});

async function makeKey(alg = "ES256", kid = "k1") {
  const { privateKey, publicKey } = await generateKeyPair(alg, { extractable: true });
  return { privateKey, header: { alg, kid, typ: "JOSE" }, jwk: { ...(await exportJWK(publicKey)), kid } };
}

const signWithSdk = ({ privateKey, header }, unsigned) => generateAgentCardSignature(privateKey, header)(structuredClone(unsigned));

const signatureOf = async (signed, verify) => (await connect(signed, { verify })).signature;
const refused = (message) => ({ code: "CARD_NOT_VERIFIED", message });

test("an SDK's signature holds for the card with or without its empty members, and says what it leaves out", async () => {
  const key = await makeKey();
  const { signatures } = await signWithSdk(key, CARD);
  const signed = { ...AgentCard.toJSON(AgentCard.fromJSON(CARD)), signatures };
  const pinned = { keys: [key.jwk] };
  // The SDKs prune a requirement that has no scopes.
  assert.deepEqual(await signatureOf(signed, pinned), { status: "verified", keyId: "k1", uncovered: ["securityRequirements"] });
  assert.equal((await signatureOf({ ...CARD, signatures }, pinned)).status, "verified");

  signed.skills[0].tags = ["new"];
  await assert.rejects(signatureOf(signed, pinned), refused(/does not match the card/));
  assert.equal((await signatureOf(signed, { ...pinned, required: false })).status, "invalid");
});

/** Signs exactly this text. */
async function signText(text, { privateKey, header }, options) {
  const jws = await new FlattenedSign(Buffer.from(text)).setProtectedHeader(header).sign(privateKey, options);
  return { ...JSON.parse(text), signatures: [{ protected: jws.protected, signature: jws.signature }] };
}

const AS_SERVED = '{"name":"A","supportedInterfaces":[{"protocolBinding":"JSONRPC","url":"https://agent.test/"}],"x-own":[]}';

test("a card signed as it is served verifies, with each algorithm", async () => {
  for (const alg of ["ES384", "ES512", "PS256", "RS512", "Ed25519"]) {
    const key = await makeKey(alg);
    const signature = await signatureOf(await signText(AS_SERVED, key), { keys: [key.jwk] });
    assert.deepEqual(signature, { status: "verified", keyId: "k1", uncovered: [] }, alg);
  }
});

test("a member added after signing is named as not covered, or breaks the signature if the client reads it", async () => {
  const key = await makeKey();
  const signed = await signWithSdk(key, card());
  assert.deepEqual((await signatureOf({ ...signed, price: 5 }, { keys: [key.jwk] })).uncovered, ["price"]);
  await assert.rejects(signatureOf({ ...signed, icon_url: "https://other.test/" }, { keys: [key.jwk] }), refused(/does not match/));
});

test("no key but a pinned one counts, and no algorithm but a public-key one", async () => {
  const [key, other] = [await makeKey(), await makeKey()];
  const pinned = { keys: [key.jwk] };
  await assert.rejects(signatureOf(await signText(AS_SERVED, other), pinned), refused(/does not match/));
  await assert.rejects(signatureOf(await signText(AS_SERVED, await makeKey("ES256", "k2")), pinned), refused(/no trusted key/));
  await assert.rejects(signatureOf(CARD, pinned), refused(/unsigned/));
  await assert.rejects(signatureOf(CARD, { keys: [] }), { code: "INVALID_PARAMS", field: "verify" });

  const shared = { privateKey: Buffer.from(JSON.stringify(key.jwk)), header: { alg: "HS256", kid: "k1" } };
  await assert.rejects(signatureOf(await signText(AS_SERVED, shared), pinned), refused(/"HS256" is not accepted/));
  const none = { protected: Buffer.from('{"alg":"none","kid":"k1"}').toString("base64url"), signature: "" };
  await assert.rejects(signatureOf({ ...CARD, signatures: [none] }, pinned), refused(/"none" is not accepted/));
  const critical = { ...key, header: { ...key.header, crit: ["x"], x: 1 } };
  await assert.rejects(signatureOf(await signText(AS_SERVED, critical, { crit: { x: true } }), pinned), refused(/critical/));

  const rotated = [await signText(AS_SERVED, other), await signText(AS_SERVED, key)].flatMap((each) => each.signatures);
  assert.equal((await signatureOf({ ...JSON.parse(AS_SERVED), signatures: rotated }, pinned)).status, "verified");
  assert.deepEqual([await signatureOf(CARD), await signatureOf(CARD, "optional")], [{ status: "unchecked" }, { status: "unsigned" }]);
});

test("a key set is trusted on the card's origin or the caller's list, and never through a redirect", async (t) => {
  const key = await makeKey();
  const keySet = { json: { keys: [key.jwk] } };
  const elsewhere = await serve(t, () => keySet);
  let signed;
  const site = await serve(t, ({ url }) => {
    if (url === "/moved") return { status: 302, headers: { Location: elsewhere.url } };
    return url === "/keys" ? keySet : { json: signed };
  });
  async function check(jku, verify) {
    signed = await signText(AS_SERVED, { ...key, header: { ...key.header, jku } });
    return (await signatureOf(site.url, verify)).status;
  }
  assert.equal(await check(`${site.url}/keys`, "required"), "verified");
  await assert.rejects(check(`${site.url}/keys`, { keys: [(await makeKey("ES256", "k2")).jwk] }), refused(/no trusted key/));
  await assert.rejects(check(`${site.url}/moved`, "required"), refused(/is not a key set/));
  await assert.rejects(check(`${elsewhere.url}/keys`, "required"), refused(/no trusted key/));
  assert.deepEqual(elsewhere.requests, []);
  assert.equal(await check(`${elsewhere.url}/keys`, { keySets: [`${elsewhere.url}/keys`] }), "verified");
});
