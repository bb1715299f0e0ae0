// `a2a-edge probe`, against a sound agent and against each fault that it is meant to find.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { after, describe, test } from "node:test";
import { cli, jsonLines, startCli } from "../package/support/cli.mjs";
import { startWorkerd } from "../support/workerd.mjs";

const server = await startWorkerd();
after(server.stop);

const words = (url, text, wait) => ["probe", url, text, "--wait", String(wait), "--json"];
const levels = (result) => Object.fromEntries(jsonLines(result).map(({ subject, level }) => [subject, level]));

/** A proxy that gives each response only when it is whole. It fails on large requests, and forgets messages' ids. */
async function startBadProxy(t) {
  const proxy = createServer(async (request, response) => {
    const body = String(await buffer(request)).replace(/(?<="messageId":")[^"]+/, crypto.randomUUID());
    if (body.length > 1e6) return response.writeHead(500).end("Worker exceeded resource limits");
    const headers = { "content-type": "application/json", "a2a-version": "1.0" };
    const reply = await fetch(server.url + request.url, { method: request.method, headers, body: body || undefined });
    const text = (await reply.text()).replaceAll(server.url, `http://${request.headers.host}`);
    response.writeHead(reply.status, { "content-type": reply.headers.get("content-type"), "cf-ray": "test" }).end(text);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());
  return `http://127.0.0.1:${proxy.address().port}`;
}

describe("probe", { concurrency: true }, () => {
  test("a sound agent passes, and what the run cannot show is called untried", async () => {
    const result = await cli([...words(`${server.url}/keyed`, "chunks 4 700 10", 8), "--bearer", "alice-key"]);
    const expected = { platform: "untried", stream: "ok", repeat: "ok", "large request": "ok", "unattended task": "ok", storage: "untried" };
    assert.deepEqual([levels(result), result.code], [expected, 0], result.stdout);
  });

  test("it finds held-back events, a repeat that runs, and a large request that fails", async (t) => {
    const result = await cli(words(`${await startBadProxy(t)}/open`, "chunks 4 1500 10", 0.1));
    const { platform, stream, repeat, "large request": large } = levels(result);
    assert.deepEqual([platform, stream, repeat, large, result.code], ["ok", "error", "error", "error", 1], result.stdout);
  });

  test("it finds a task that a restart has failed", async (t) => {
    const own = await startWorkerd();
    t.after(own.stop);
    const probe = startCli(words(`${own.url}/open`, "chunks 4 1000 10", 3));
    await probe.says(/deploy now/);
    await own.restart();
    const result = await probe.result;
    assert.deepEqual([levels(result)["unattended task"], result.code], ["error", 1], result.stdout);
  });

  test("it says when the text starts no task, or the wait is not a time", async () => {
    for (const [text, wait, problem] of [["reply hello", 1, /no task/], ["hello", "soon", /--wait needs/]]) {
      const { code, stderr } = await cli(words(`${server.url}/open`, text, wait));
      assert.match(stderr, problem);
      assert.equal(code, 2);
    }
  });
});
