import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { test } from "node:test";
import { A2AError, textOf, textPieces } from "a2a-edge";
import { seededRandom } from "./support/cutting-proxy.mjs";
import * as mock from "./support/mock-agent.mjs";

const { append, artifact, events, message, mockAgent, set, silence, status, task } = mock;

const piecesOf = async (updates, options) =>
  (await Array.fromAsync(textPieces(updates, options))).map(
    ({ id, text, replace }) => `${id}${replace ? "=" : "+"}${text}`,
  );

test("each update has the task as it stood, with every kind of change folded in", async () => {
  const { agent } = await mockAgent([
    events([
      task("SUBMITTED", { metadata: { a: 1 } }),
      status("WORKING", "Looking", { metadata: { b: 2 } }),
      append({ ...artifact("a", "x"), name: "First" }),
      append({ ...artifact("a", "y"), metadata: { done: true } }),
      set(artifact("b", "draft")),
      set(artifact("b", "final")),
      { message: { ...message("Nearly", "n"), taskId: "t" } },
      status("COMPLETED"),
    ]),
  ]);
  const tasks = (await Array.fromAsync(agent.stream("go"))).map((update) => update.task);
  assert.deepEqual(tasks[0], task("SUBMITTED", { metadata: { a: 1 } }).task);
  assert.deepEqual(tasks[2].artifacts, [{ ...artifact("a", "x"), name: "First" }]);
  assert.deepEqual(tasks[4].artifacts[1], artifact("b", "draft"));
  assert.deepEqual(
    tasks.at(-1),
    task("COMPLETED", {
      metadata: { a: 1, b: 2 },
      history: [message("Looking"), { ...message("Nearly", "n"), taskId: "t" }],
      artifacts: [
        { ...artifact("a", "x", "y"), name: "First", metadata: { done: true } },
        artifact("b", "final"),
      ],
    }).task,
  );
});

test("snapshots of long tasks, read late, are as they were when made", async () => {
  const random = seededRandom(7);
  const texts = new Map();
  const expected = [];
  const sent = Array.from({ length: 1500 }, (_, index) => {
    const id = `a${random(2) ? 0 : random(60)}`;
    const replaces = random(id === "a0" ? 300 : 4) === 0;
    texts.set(id, [...(replaces ? [] : (texts.get(id) ?? [])), `${index}`]);
    expected.push([...texts].map(([id, parts]) => artifact(id, ...parts)));
    return (replaces ? set : append)(artifact(id, `${index}`));
  });
  const { agent } = await mockAgent([events([task("WORKING"), ...sent, status("COMPLETED")])]);
  const updates = await Array.fromAsync(agent.stream("go"));
  for (let index = 0; index < sent.length; index += 7) {
    assert.deepEqual(structuredClone(updates[index + 1].task).artifacts, expected[index]);
  }
  assert.deepEqual(JSON.parse(JSON.stringify(updates.at(-1).task)).artifacts, expected.at(-1));
});

test("runs of like chunks, which take a short cut, give exactly the events that were sent", async () => {
  const random = seededRandom(11);
  const pick = (list) => list[random(list.length)];
  // Some are also an id or a member's name, and some need escapes.
  const texts = ["a", "t", "b", "text", "plain", "日本🦀", "a?", 'say "a', "back\\", "line\n", '","filename":"x', "\u007f"];
  const shapes = [
    (text) => append(artifact("a", text)),
    (text) => append(artifact("b", text)),
    (text) => append(artifact(text, "a")),
    (text) => append(artifact(text, text)),
    (text) => append(artifact("a", text, "tail")),
    (text) => append({ ...artifact("a", "a"), name: text }),
    (text) => append({ metadata: { text }, ...artifact("a", "a") }),
    (text) => append({ artifactId: "a", parts: [{ text, mediaType: "text/plain" }] }),
    (text) => append({ artifactId: "a", parts: [{ text: "a", filename: text }] }),
    (text) => set(artifact("b", text)),
  ];
  const run = (shape) => Array.from({ length: 1 + random(12) }, () => shape(pick(texts)));
  const sent = [task("WORKING"), ...Array.from({ length: 600 }, () => run(pick(shapes))).flat(), status("COMPLETED")];
  const { agent } = await mockAgent([events(sent)]);
  const updates = await Array.fromAsync(agent.stream("go"));
  assert.deepEqual(updates.map(({ event }) => event), sent);

  const appended = sent.flatMap(({ artifactUpdate: update }) => (update?.artifact.artifactId === "a" ? update.artifact.parts : []));
  assert.deepEqual(updates.at(-1).task.artifacts.find(({ artifactId }) => artifactId === "a").parts, appended);
});

for (const [grows, event] of Object.entries({
  parts: (index) => append(artifact("a", `${index}`)),
  artifacts: (index) => set(artifact(`a${index}`, "x")),
  history: (index) => status("WORKING", `${index}`),
})) {
  test(`keeping 10,000 snapshots of growing ${grows} takes far less than a copy each`, async () => {
    const sent = Array.from({ length: 10_000 }, (_, index) => event(index));
    const { agent } = await mockAgent([events([task("WORKING"), ...sent, status("COMPLETED")])]);
    const before = process.memoryUsage().heapUsed;
    const updates = await Array.fromAsync(agent.stream("go"));
    // Copies would take 400 MB.
    assert.ok(process.memoryUsage().heapUsed - before < 60e6);
    const { artifacts, history } = updates.at(-1).task;
    assert.equal({ parts: artifacts?.[0].parts, artifacts, history }[grows].length, 10_000);
  });
}

test("text comes once across a reconnection, and a replacement is signalled", async () => {
  const notices = [];
  const { agent, requests } = await mockAgent(
    [
      events([task("WORKING"), status("WORKING", "Thinking"), append(artifact("a", "one ")), { news: 1 }], {
        staysOpen: true,
      }),
      events([
        task("WORKING", { artifacts: [artifact("a", "one ", "two "), artifact("b", "draft")] }),
        append(artifact("a", "three")),
        set(artifact("b", "draft 2")),
        set(artifact("b", "final")),
        status("COMPLETED", "Done"),
      ]),
    ],
    { idleTimeoutMs: 50, onNotice: (notice) => notices.push(notice) },
  );
  assert.deepEqual(await piecesOf(agent.stream("go")), [
    "a+one ",
    "a+two ",
    "b+draft",
    "a+three",
    "b+ 2",
    "b=final",
    "m+Done",
  ]);
  assert.match(requests[1].url, /tasks\/t:subscribe$/);
  assert.deepEqual(notices[0], { type: "skippedEvent", data: '{"news":1}' });
  assert.equal(notices[1].error.code, "TIMEOUT");
  assert.ok(notices[1].delayMs > 0);
});

test("a chunk that repeats the end of a snapshot is not folded in twice", async () => {
  const holding = (...texts) => task("WORKING", { artifacts: [artifact("a", ...texts)] });
  const { agent } = await mockAgent([
    events([holding("x", "y"), append(artifact("a", "y")), append(artifact("a", "z"))]),
    events([holding("x", "y", "z"), append(artifact("a", "!")), append(artifact("a", "!")), status("COMPLETED")]),
  ]);
  assert.deepEqual(await piecesOf(agent.subscribe("t")), ["a+xy", "a+z", "a+!", "a+!"]);
});

test("an agent that does repeat itself is streamed in the end, and then checked", async () => {
  const dots = (state, count) => task(state, { artifacts: [artifact("a", ...".".repeat(count))] });
  const dot = append(artifact("a", "."));
  const { agent } = await mockAgent([
    ...[1, 2, 3].map((count) => events([dots("WORKING", count), dot])),
    events([dots("WORKING", 4), dot, dot, status("COMPLETED")]),
    Response.json(dots("COMPLETED", 5).task),
  ]);
  assert.deepEqual(await piecesOf(agent.subscribe("t")), [...Array(6).fill("a+."), "a=....."]);
});

test("an agent that cannot stream is polled, and a dropped artifact is taken back", async () => {
  const { agent } = await mockAgent(
    [
      Response.json(task("WORKING", { artifacts: [artifact("a", "x"), artifact("b", "gone")] })),
      Response.json(task("COMPLETED", { artifacts: [artifact("a", "x", "y")] }).task),
    ],
    { card: mock.card({ capabilities: {} }) },
  );
  assert.deepEqual(await piecesOf(agent.stream("go")), ["a+x", "b+gone", "a+y", "b="]);
});

test("`after` leaves out an earlier turn's text, and a direct reply is one piece", async () => {
  const earlier = task("INPUT_REQUIRED", { artifacts: [artifact("a", "old")] });
  const { agent } = await mockAgent([
    events([earlier, append(artifact("a", "new")), status("COMPLETED")]),
    events([{ message: message("Hi") }]),
  ]);
  const answer = agent.stream("yes", { taskId: "t" });
  assert.deepEqual(await piecesOf(answer, { after: earlier.task }), ["a+new"]);
  assert.deepEqual(await piecesOf(agent.stream("hello")), ["m+Hi"]);
});

test("textOf runs chunks together, and keeps sections apart", () => {
  const artifacts = [artifact("a", "x", "y"), { artifactId: "b", parts: [{ data: 1 }] }];
  const said = { ...message("one"), parts: [{ text: "one" }, { text: "two" }] };
  const done = { id: "t", artifacts, status: { state: "TASK_STATE_COMPLETED", message: said } };
  assert.equal(textOf({ task: done }), "xy\n\none\ntwo");
  assert.equal(textOf({ message: said }), "one\ntwo");
});

test("breaking out of a loop aborts the request, and leaves no listener", async () => {
  const { agent, requests } = await mockAgent([events([task("WORKING")], { staysOpen: true })]);
  const { signal } = new AbortController();
  for await (const update of agent.stream("go", { signal })) {
    assert.equal(update.task.id, "t");
    assert.equal(requests[0].signal.aborted, false);
    break;
  }
  assert.equal(requests[0].signal.aborted, true);
  assert.deepEqual(getEventListeners(signal, "abort"), []);
});

test("an abort rejects with the signal's reason: before, during and within a burst", async () => {
  const isReason = (error) => error === "enough";
  const during = new AbortController();
  const { agent, requests } = await mockAgent([
    (request) => (setTimeout(() => during.abort("enough")), silence(request)),
    events([task("WORKING"), status("WORKING"), status("COMPLETED")]),
  ]);
  await assert.rejects(agent.send("go", { signal: AbortSignal.abort("enough") }), isReason);
  assert.equal(requests.length, 0);

  await assert.rejects(agent.getTask("t", { signal: during.signal }), isReason);
  assert.equal(requests[0].signal.aborted, true);

  const burst = new AbortController();
  const updates = agent.stream("go", { signal: burst.signal });
  await updates.next();
  burst.abort("enough");
  await assert.rejects(updates.next(), isReason);
});

test("a hook or a fetch that aborts from inside a call ends it cleanly", async () => {
  const [first, second] = [new AbortController(), new AbortController()];
  const { agent } = await mockAgent(
    [events([task("WORKING"), { news: 1 }]), (request) => (second.abort(), silence(request))],
    { onNotice: () => first.abort() },
  );
  const aborted = { name: "AbortError" };
  await assert.rejects(Array.fromAsync(agent.stream("go", { signal: first.signal })), aborted);
  await assert.rejects(agent.getTask("t", { signal: second.signal }), aborted);
});

test("a timeout and an error event are typed errors", async () => {
  const gone = { error: { code: 404, message: "Gone", details: [{ reason: "TASK_NOT_FOUND" }] } };
  const { agent, requests } = await mockAgent([silence, events([task("WORKING"), gone])]);
  await assert.rejects(agent.getTask("t", { timeoutMs: 10 }), { name: "A2AError", code: "TIMEOUT" });
  assert.equal(requests[0].signal.aborted, true);
  const error = await Array.fromAsync(agent.stream("go")).catch((error) => error);
  assert.ok(error instanceof A2AError);
  assert.deepEqual([error.code, error.message, error.details], ["TASK_NOT_FOUND", "Gone", gone.error.details]);
  assert.deepEqual(A2AError.fromJSON(JSON.parse(JSON.stringify(error))), error);
});
