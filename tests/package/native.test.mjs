// The Rust client's own transport and cryptography, through crates/client/examples/ask.rs.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { after, test } from "node:test";
import { connect } from "a2a-edge";
import { FlattenedSign, exportJWK, generateKeyPair } from "jose";
import { root, startWorkerd } from "../support/workerd.mjs";
import { startCuttingProxy } from "./support/cutting-proxy.mjs";
import { closedUrl, serve } from "./support/http.mjs";
import { card, chunksText, message } from "./support/mock-agent.mjs";

const server = await startWorkerd();
after(server.stop);

/** What the program prints: the answer, or the error's code and message. */
const ask = (url, text, env = {}) =>
  new Promise((resolve, reject) => {
    execFile(join(root, "build/ask"), [url, text], { env }, (error, stdout, stderr) =>
      error && error.code !== 1 ? reject(error) : resolve((stdout + stderr).slice(0, -1)),
    );
  });

const at = (url, more) => card({ supportedInterfaces: [{ url, protocolBinding: "HTTP+JSON" }], ...more });
const hello = { json: { message: message("Hello") } };

test("a Rust program calls our agent, with and without its credential", async () => {
  assert.equal(await ask(`${server.url}/keyed`, "reply Grüße 🦀", { A2A_BEARER: "alice-key" }), "Grüße 🦀");
  assert.match(await ask(`${server.url}/keyed`, "Hi"), /^UNAUTHENTICATED/);
});

test("its stream recovers from cuts", async (t) => {
  const proxy = await startCuttingProxy(server.port, [{ received: 2000 }, { received: 1000 }]);
  t.after(proxy.stop);
  const { servedCard } = await connect(`${server.url}/open`);
  const home = await serve(t, () => ({ json: JSON.parse(JSON.stringify(servedCard).replaceAll(server.url, proxy.url)) }));
  assert.equal(await ask(home.url, "chunks 20 25 100"), chunksText(20, 100));
  assert.ok(proxy.cuts > 0);
});

test("a refused connection is not an unknown outcome", async (t) => {
  const endpoint = await closedUrl();
  const home = await serve(t, () => ({ json: at(endpoint) }));
  assert.match(await ask(home.url, "Hi"), /^NETWORK: .*refused/);
});

test("a redirect moves the card, and takes no credential to another origin", async (t) => {
  const other = await serve(t, ({ method }) => (method === "GET" ? { json: at("rest") } : hello));
  const moved = await serve(t, () => ({ status: 302, headers: { Location: `${other.url}/v2/card.json` } }));
  assert.equal(await ask(moved.url, "Hi"), "Hello");
  assert.equal(other.requests.at(-1).url, "/v2/rest/message:stream");

  const securitySchemes = { key: { apiKeySecurityScheme: { location: "header", name: "X-Key" } } };
  const keyed = at("/rest", { securitySchemes, securityRequirements: [{ schemes: { key: {} } }] });
  const home = await serve(t, ({ method }) => (method === "GET" ? { json: keyed } : { status: 307, headers: { Location: other.url } }));
  assert.equal(await ask(home.url, "Hi", { A2A_BEARER: "secret" }), "Hello");
  assert.deepEqual([home, other].map(({ requests }) => requests.at(-1).headers.authorization), ["Bearer secret", undefined]);
  const count = other.requests.length;
  assert.match(await ask(home.url, "Hi", { A2A_API_KEY: "secret" }), /redirect, which these credentials may not follow/);
  assert.equal(other.requests.length, count);
});

test("a card that another library signed verifies with each algorithm, until it or the key changes", async (t) => {
  const text = '{"name":"A","supportedInterfaces":[{"protocolBinding":"HTTP+JSON","url":"/rest"}]}';
  let served;
  const home = await serve(t, ({ method }) => (method === "GET" ? { json: served } : hello));
  const pinning = (key) => ask(home.url, "Hi", { A2A_CARD_KEY: JSON.stringify(key) });
  const faults = [{ kty: "oct" }, { use: "enc" }, { alg: "HS256" }, { key_ops: ["sign"] }, { x: "!", n: "!" }];
  for (const alg of ["ES256", "ES384", "ES512", "RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "EdDSA", "Ed25519"]) {
    const { privateKey, publicKey } = await generateKeyPair(alg);
    const jws = await new FlattenedSign(Buffer.from(text)).setProtectedHeader({ alg, kid: "k" }).sign(privateKey);
    const key = await exportJWK(publicKey);
    served = { ...JSON.parse(text), signatures: [{ protected: jws.protected, signature: jws.signature }] };
    assert.equal(await pinning(key), "Hello", alg);
    for (const fault of ["ES256", "RS256", "EdDSA"].includes(alg) ? faults : []) {
      assert.match(await pinning({ ...key, ...fault }), /^CARD_NOT_VERIFIED: .*the key cannot be used/, alg);
    }
    served.name = "B";
    assert.match(await pinning(key), /^CARD_NOT_VERIFIED: .*does not match/, alg);
  }
});
