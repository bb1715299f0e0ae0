// The conversions that the WebAssembly leaves to JavaScript give what Rust's libraries give.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, toFile } from "a2a-edge";
import { card, mockAgent, task } from "./support/mock-agent.mjs";

/** The task that the client reads in this JSON. */
async function read(json) {
  const { agent } = await mockAgent([new Response(json)]);
  return agent.getTask("t");
}

const withPart = (part) => `{"id":"t","status":{"state":3},"artifacts":[{"artifactId":"a","parts":[${part}]}]}`;

test("a time is in UTC and keeps its decimals, or is dropped if it has no one meaning", async () => {
  const times = {
    "2026-01-31T09:30:00Z": "2026-01-31T09:30:00.000Z",
    "2026-01-01T00:30:07.5+02:00": "2025-12-31T22:30:07.500Z",
    " 2026-01-31 09:30:00.123456-0130 ": "2026-01-31T11:00:00.123456Z",
    "2026-01-31t09:30:00.0000000019z": "2026-01-31T09:30:00.000000001Z",
    "2026-01-31T09:30:59.250Z": "2026-01-31T09:30:59.250Z",
    "2026-01-31T09:30:61.250Z": undefined,
    "2026-01-31T09:30:5x.250Z": undefined,
    "2016-12-31T23:59:60Z": "2016-12-31T23:59:60.000Z",
    "2024-02-29T00:00:00 UTC": "2024-02-29T00:00:00.000Z",
    "2000-02-29T00:00:00Z": "2000-02-29T00:00:00.000Z",
    "1900-02-29T00:00:00Z": undefined,
    "2026-02-29T00:00:00Z": undefined,
    "2026-04-31T00:00:00Z": undefined,
    "2026-01-31T24:00:00Z": undefined,
    "2026-01-31T09:30:00": undefined,
    "2026-01-31T09:30:00+25:00": undefined,
    "0001-01-01T00:00:00+01:00": undefined,
    "9999-12-31T23:30:00-01:00": undefined,
    "Jan 31 2026": undefined,
  };
  for (const [timestamp, expected] of Object.entries(times)) {
    const { status } = await read(JSON.stringify({ id: "t", status: { state: 3, timestamp } }));
    assert.equal(status.timestamp, expected, timestamp);
  }
});

test("numbers and odd names in data arrive as JSON.parse reads them", async () => {
  const data = '{"n":[0.1,-0.0,1e21,5e-324,1.0,-7,9007199254740993,18446744073709551616],"__proto__":{"x":"\\u00e9\\n"}}';
  assert.deepEqual((await read(withPart(`{"data":${data}}`))).artifacts[0].parts[0].data, JSON.parse(data));
  await assert.rejects(read(withPart('{"data":1e999}')), { code: "INVALID_AGENT_RESPONSE" });
});

test("any JSON crosses to JavaScript as JSON.parse reads it", async () => {
  let seed = 1;
  const below = (limit) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  const some = (most, make) => Array.from({ length: below(most) }, make);
  const pick = (...choices) => choices[below(choices.length)];
  // Few letters, so that strings repeat, and so that unequal ones share a length and both ends.
  const letters = (most) => some(most, () => pick("a", "b", "é", "😀", "\uFEFF", "\n")).join("");
  const text = () => pick(letters(5), letters(5), letters(120), "__proto__", "constructor", "7");
  const value = (depth) =>
    pick(
      text,
      () => pick(null, true, false, below(2 ** 30) * -(2 ** below(40)) - 1, below(1e6) / 1000, 1 / (1 + below(99))),
      () => some(depth * 3, () => value(depth - 1)),
      () => Object.fromEntries(some(depth * 4, () => [text(), value(depth - 1)])),
    )();
  const json = JSON.stringify(Array.from({ length: 300 }, () => value(3)));
  assert.deepEqual((await read(withPart(`{"data":${json}}`))).artifacts[0].parts[0].data, JSON.parse(json));
});

test("a card's version that is a number keeps its point", async () => {
  const fetch = () => new Response(JSON.stringify(card({ version: 0 })).replace('"version":0', '"version":1.0'));
  assert.equal((await connect("https://agent.test/numbered", { fetch })).card.version, "1.0");
});

test("bytes arrive as standard base64, and what is not base64 is refused", async () => {
  for (const [given, raw] of [["-_8", "+/8="], ["QUJD\r\nRA", "QUJDRA=="], ["", ""]]) {
    assert.deepEqual((await read(withPart(JSON.stringify({ raw: given })))).artifacts[0].parts, [{ raw }]);
  }
  for (const raw of ["QU JD", "QR==", "QUJDR", "é"]) {
    await assert.rejects(read(withPart(JSON.stringify({ raw }))), { message: /parts\[0\]\.raw must be base64/ });
  }
});

test("a file of any bytes is sent whole", async () => {
  const bytes = Uint8Array.from({ length: 100_001 }, (_, index) => index * 7);
  const { agent, requests } = await mockAgent([Response.json(task("WORKING"))]);
  await agent.send(bytes, { returnImmediately: true });
  const file = await toFile(requests[0].json.message.parts[0]);
  assert.deepEqual(new Uint8Array(await file.arrayBuffer()), bytes);
});
