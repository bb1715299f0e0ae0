// Forms, state, sockets and the bucket in TypeScript, on workerd with local R2, by their routes alone.
import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { after, test } from "node:test";
import { connect } from "a2a-edge";
import { stateOf, until } from "../agents/support.mjs";
import { edgeOf, startWithBucket } from "./support.mjs";

const server = await startWithBucket();
after(() => server.stop());
const agent = await connect(server.url, { auth: "alice-key" });
const edge = edgeOf(server);

for (const command of ["form", "delegated form"]) {
  test(`data that does not fit a ${command} is refused by its field, and the task stays paused`, async () => {
    const { task } = await agent.send(command);
    const email = { "e/mail ü": "a@b.example" };
    for (const [data, field] of [
      [{}, "data.e/mail ü"],
      [{ "e/mail ü": "nobody" }, "data.e/mail ü"],
      [{ ...email, seats: [{ row: 3 }, { row: 31 }] }, "data.seats.1.row"],
      [{ ...email, pet: true }, "data.pet"],
      [[], "data"],
    ]) {
      await assert.rejects(agent.send({ data }, { taskId: task.id }), { code: "INVALID_PARAMS", field: `message.parts[0].${field}` });
    }
    assert.deepEqual(await agent.getTask(task.id), task);
    assert.equal(stateOf((await agent.send({ data: email }, { taskId: task.id })).task), "COMPLETED");
  });
}

test("state counts once for each turn, through reruns and a SIGKILL", async () => {
  for (const count of [1, 2]) {
    const { task } = await agent.send("count", { contextId: "counting" });
    if (count === 2) await server.restart();
    assert.deepEqual((await agent.send("yes", { taskId: task.id })).task.artifacts[0].parts[0].data, [count, count, true]);
  }
  assert.equal((await edge("GET", "conversations/counting")).conversation.title, "Counted to 2");
});

async function watch(context, key) {
  const { url } = await edge("POST", `conversations/${context}/watch`, undefined, key);
  const [socket, heard] = [new WebSocket(url), []];
  socket.onmessage = ({ data }) => heard.push(data);
  await once(socket, "open");
  return { url, socket, heard };
}

test("a socket hears of its own conversation, and its ticket works once", async () => {
  const [own, other, bobs] = [await watch("live"), await watch("elsewhere"), await watch("live", "bob-key")];
  await once(new WebSocket(own.url), "error");
  const { task } = await agent.send("ask", { contextId: "live" });
  own.socket.send("ping");
  own.socket.send("anything else");
  await until(() => own.heard.length === 3);
  await edge("POST", "conversations/live", '{"title":"Live"}');
  const closed = once(own.socket, "close");
  await edge("DELETE", "conversations/live");
  await closed;
  const change = JSON.stringify({ taskId: task.id });
  assert.deepEqual([own.heard, other.heard, bobs.heard], [[change, change, "pong", "{}", '{"deleted":true}'], [], []]);
  for (const { socket } of [other, bobs]) socket.close();
});

test("a file goes up and comes back byte for byte, whole or by range", async () => {
  // Three of the middle size end exactly where one of the bucket's parts does.
  for (const bytes of [0, 8 << 20, 3_000_001].map((size) => randomBytes(size))) {
    const { url } = await edge("POST", "files?filename=a.bin", bytes);
    const { task } = await agent.send(["triple", { url }]);
    const link = task.artifacts[0].parts[0].url;
    const digest = (content) => createHash("sha256").update(content).digest("hex");
    assert.equal(digest(await (await fetch(link)).bytes()), digest(Buffer.concat([bytes, bytes, bytes])));
    if (bytes.length === 0) continue;
    const ranged = await fetch(link, { headers: { Range: "bytes=5-9" } });
    assert.deepEqual([ranged.status, ranged.headers.get("Content-Range")], [206, `bytes 5-9/${3 * bytes.length}`]);
    assert.deepEqual(Buffer.from(await ranged.bytes()), bytes.subarray(5, 10));
    await edge("DELETE", `conversations/${task.contextId}`);
    assert.equal((await fetch(link)).status, 403);
  }
});

test("a source that breaks off fails the task, and leaves no part of a file", async () => {
  const { task } = await agent.send("broken file");
  assert.deepEqual([stateOf(task), task.artifacts ?? []], ["FAILED", []]);
});
