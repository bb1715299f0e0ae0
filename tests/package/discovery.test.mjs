import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, findAgents } from "a2a-edge";
import { card, silence } from "./support/mock-agent.mjs";

const CARD_URL = "https://agent.test/.well-known/agent-card.json";
const relative = card({ supportedInterfaces: [{ url: "rpc", protocolBinding: "JSONRPC" }] });

/** Serves JSON by URL, and 404 elsewhere. */
const site = (pages) => (url) =>
  url in pages ? Response.json(pages[url]) : new Response(null, { status: 404 });

test("an agent is found by its address, its card's address or its card", async () => {
  const fetch = site({ [CARD_URL]: card(), "https://cards.test/x/card.json": relative });
  const endpoint = async (...given) => (await connect(...given)).interface.url;
  assert.equal(await endpoint(new URL("https://agent.test"), { fetch }), "https://agent.test/a2a");
  assert.equal(await endpoint("https://cards.test/x/card.json", { fetch }), "https://cards.test/x/rpc");
  assert.equal(await endpoint(card()), "https://agent.test/a2a");
  assert.equal(await endpoint(relative, { cardUrl: "https://a.test/y/" }), "https://a.test/y/rpc");
  for (const address of ["https://none.test", relative, { skills: 7 }, undefined]) {
    await assert.rejects(connect(address, { fetch }), { code: "DISCOVERY" });
  }
});

test("credentials go to another origin only when it is trusted", async () => {
  const options = { cardUrl: "https://cards.test/", auth: "secret" };
  await assert.rejects(connect(card(), options), { code: "DISCOVERY", message: /trusted/ });
  const agent = await connect(card(), { ...options, trustedOrigins: ["https://agent.test"] });
  assert.equal(agent.interface.url, "https://agent.test/a2a");
});

test("connecting can be aborted", async () => {
  const abort = new AbortController();
  const fetch = (_, init) => (setTimeout(() => abort.abort()), silence(init));
  await assert.rejects(connect(CARD_URL, { fetch, signal: abort.signal }), { name: "AbortError" });
});

test("a card is reused while fresh, then revalidated, then replaced", async (t) => {
  t.mock.timers.enable({ apis: ["Date"] });
  let version = "1";
  const statuses = [];
  const fetch = (_, init) => {
    const headers = { "Cache-Control": "public, max-age=60", ETag: `"${version}"`, Age: "10" };
    const status = new Headers(init.headers).get("If-None-Match") === headers.ETag ? 304 : 200;
    statuses.push(status);
    return new Response(status === 200 ? JSON.stringify(card({ version })) : null, { status, headers });
  };
  const versionAfter = async (seconds) => {
    t.mock.timers.tick(seconds * 1000);
    return (await connect("https://agent.test", { fetch })).card.version;
  };
  assert.deepEqual([await versionAfter(0), await versionAfter(49), statuses], ["1", "1", [200]]);
  assert.deepEqual([await versionAfter(2), statuses], ["1", [200, 304]]);
  version = "2";
  assert.deepEqual([await versionAfter(49), await versionAfter(2)], ["1", "2"]);
  assert.deepEqual(statuses, [200, 304, 200]);
});

test("what forbids caching is fetched each time, and so is every call", async () => {
  for (const [control, fetches] of [["no-store, max-age=60", 4], ["no-cache", 4], ["", 4], ["max-age=60", 3]]) {
    let count = 0;
    const fetch = () => (count++, Response.json(card(), { headers: { "Cache-Control": control } }));
    await connect(CARD_URL, { fetch });
    const agent = await connect(CARD_URL, { fetch });
    await agent.getExtendedCard();
    await agent.getExtendedCard();
    assert.equal(count, fetches, control);
  }
});

test("a card behind a key is not served from the cache to another caller", async () => {
  const fetch = (_, { headers }) =>
    new Headers(headers).get("Authorization") === "Bearer right"
      ? Response.json(card(), { headers: { "Cache-Control": "max-age=60" } })
      : new Response(null, { status: 401 });
  await connect(CARD_URL, { fetch, auth: "right" });
  await assert.rejects(connect(CARD_URL, { fetch, auth: "wrong" }), { code: "UNAUTHENTICATED" });
  await assert.rejects(connect(CARD_URL, { fetch }), { code: "UNAUTHENTICATED" });
});

test("a list or a catalogue is searched by skill, tag and media type", async () => {
  const painter = card({
    name: "Painter",
    defaultInputModes: ["text"],
    defaultOutputModes: ["image/png"],
    skills: [
      { id: "paint", name: "Paint a picture", tags: ["Art"] },
      { id: "describe", tags: ["vision"], inputModes: ["image/*"], outputModes: ["text/plain"] },
    ],
  });
  const plain = card({ name: "Plain", defaultInputModes: ["*/*"] });
  const list = ["https://agent.test", "https://none.test", plain];
  const fetch = site({ [CARD_URL]: painter, "https://list.test/": { agents: list }, "https://odd.test/": {} });
  for (const catalogue of [list, "https://list.test/"]) {
    const find = async (query) =>
      (await findAgents(catalogue, { ...query, fetch })).map(
        ({ card, skills }) => `${card.name}:${skills.map(({ id }) => id)}`,
      );
    assert.deepEqual(await find({}), ["Painter:paint,describe", "Plain:"]);
    assert.deepEqual(await find({ skill: "paint a picture" }), ["Painter:paint"]);
    assert.deepEqual(await find({ tag: "art", inputMode: "text/plain; charset=utf-8" }), ["Painter:paint"]);
    assert.deepEqual(await find({ inputMode: "image/jpeg" }), ["Painter:describe", "Plain:"]);
    assert.deepEqual(await find({ tag: "vision", outputMode: "image/*" }), []);
  }
  const skipped = [];
  await findAgents(list, { fetch, onSkip: (address, { code }) => skipped.push([address, code]) });
  assert.deepEqual(skipped, [["https://none.test", "DISCOVERY"]]);
  await assert.rejects(findAgents("https://odd.test/", { fetch }), { code: "DISCOVERY" });
});
