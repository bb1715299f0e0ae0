import assert from "node:assert/strict";
import { test } from "node:test";
import { append, artifact, message, set, status, task } from "../package/support/mock-agent.mjs";
import { button, lastTurn, messageField, output, reaches } from "./chat.mjs";
import { downloaded, sendTo, useInspector } from "./inspector.mjs";

const world = useInspector(null);

const said = (messageId, ...parts) => ({ messageId, role: "ROLE_AGENT", taskId: "t", parts });
const working = (message) => ({ statusUpdate: { taskId: "t", status: { state: "TASK_STATE_WORKING", message } } });
const scroller = (page) => page.getByRole("region", { name: "Conversation" });
const distanceToEnd = (page) => scroller(page).evaluate((box) => Math.round(box.scrollHeight - box.scrollTop - box.clientHeight));
const twoFrames = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

async function answering(t, calls) {
  const stub = world.stub({ calls });
  const page = await world.open(t, stub.address);
  return { stub, page, stream: await sendTo(stub, page, "go") };
}

test("status messages keep their Markdown, data and files, all can be read, and a message in mid-task is shown", async (t) => {
  const { page, stream } = await answering(t);
  const rich = said("rich", { text: "**Bold** step" }, { data: { done: 1 } }, { raw: btoa("bytes"), filename: "step.bin" });
  const steps = Array.from({ length: 60 }, (_, index) => working(said(`m${index}`, { text: `Step ${index}.` })));
  stream.events(task("WORKING"), working(rich), ...steps, { message: said("aside", { text: "An aside" }) });
  stream.events(set(artifact("a", "Result")), status("COMPLETED")).end();
  await reaches(page, "Completed");
  await page.getByText("An aside").waitFor();
  await page.getByRole("button", { name: "Show earlier updates" }).click();
  const updates = page.getByRole("list", { name: "Updates" });
  assert.equal(await updates.getByRole("listitem").count(), 62);
  assert.equal(await updates.locator("strong").innerText(), "Bold");
  assert.deepEqual(JSON.parse(await updates.locator("pre").innerText()), { done: 1 });
  assert.equal(String((await downloaded(page, button(updates, "Download step.bin"))).bytes), "bytes");
});

test("the answer is shown once, wherever the agent put it", async (t) => {
  const stub = world.stub({ calls: { GetTask: (reply) => reply.result(task("COMPLETED").task) } });
  const page = await world.open(t, stub.address);
  const tokens = ["Lis", "bon"].map((text) => working(said(text, { text })));
  const shapes = {
    "in a working status": [task("SUBMITTED"), status("WORKING", "Lisbon"), status("COMPLETED")],
    "as tokens": [task("SUBMITTED"), ...tokens, status("COMPLETED")],
    "as tokens, then whole": [task("SUBMITTED"), ...tokens, status("COMPLETED", "Lisbon")],
    "as tokens, then an artifact": [task("SUBMITTED"), ...tokens, set(artifact("a", "Lisbon")), status("COMPLETED")],
    "as chunks, then repeated": [task("WORKING"), set(artifact("a", "Lis")), append(artifact("a", "bon")), status("COMPLETED", "Lisbon")],
    "in a message after the task": [task("WORKING"), { message: said("reply", { text: "Lisbon" }) }],
    "in several messages": ["Lis", "bon"].map((text) => ({ message: message(text, text) })),
  };
  for (const [index, [shape, events]] of Object.entries(shapes).entries()) {
    const own = JSON.parse(JSON.stringify(events).replaceAll('"t"', `"t${index}"`));
    (await sendTo(stub, page, shape)).events(...own).end();
    await lastTurn(page).getByText("Lisbon").first().waitFor();
    await messageField(page).fill("next");
    await button(page, "Send").and(page.locator(":enabled")).waitFor();
    assert.deepEqual((await lastTurn(page).innerText()).match(/Lis\w*|\bbon/g), ["Lisbon"], shape);
  }
});

test("tokens in status messages are shown live as one text, and reasoning is apart from the answer", async (t) => {
  const { page, stream } = await answering(t);
  const thought = { text: "Let me think", metadata: { adk_thought: true } };
  stream.events(task("WORKING"), ...["The", " capital", " is"].map((text) => working(said(text, { text }))));
  await lastTurn(page).getByText("The capital is").waitFor();
  stream.events(set({ artifactId: "a", parts: [thought, { text: "The capital is Lisbon" }] }), status("COMPLETED")).end();
  await reaches(page, "Completed");
  assert.equal(await output(page).innerText(), "The capital is Lisbon");
  assert.equal(await page.getByText("Let me think").count(), 0);
  await lastTurn(page).getByText("Reasoning").click();
  await page.getByText("Let me think").waitFor();
});

test("an error does not stay under a later answer", async (t) => {
  const { stub, page, stream } = await answering(t, { CancelTask: (reply) => reply.error(-32002, "Too late") });
  stream.error(-32603, "Out of order");
  await page.getByRole("alert").getByText("Out of order").waitFor();
  const second = await sendTo(stub, page, "again");
  second.events(task("WORKING"));
  await reaches(page, "Working");
  await button(page, "Cancel task").click();
  await page.getByRole("alert").getByText("Too late").waitFor();
  second.events(set(artifact("a", "Done")), status("COMPLETED")).end();
  await reaches(page, "Completed");
  assert.equal(await page.getByRole("alert").count(), 0);
  assert.match(await page.getByRole("article").first().innerText(), /refused/);
});

test("one tilde is text, code is 13 px, and a download has one suffix", async (t) => {
  const { page, stream } = await answering(t);
  const text = "20~30% and 40~50%, ~~gone~~ `inline`\n\n```\nblock\n```\n\n| `cell` |\n|-|";
  const named = ["summary.md", "notes v1.2"].map((name, index) => set({ ...artifact(name, index ? "More" : text), name }));
  stream.events(task("WORKING"), ...named, status("COMPLETED")).end();
  await reaches(page, "Completed");
  assert.equal(await output(page).locator("p").innerText(), "20~30% and 40~50%, gone inline");
  assert.deepEqual(await output(page).locator("del").allInnerTexts(), ["gone"]);
  assert.deepEqual(await output(page).locator("code").evaluateAll((all) => all.map((code) => getComputedStyle(code).fontSize)), ["13px", "13px", "13px"]);
  for (const name of ["summary.md", "notes v1.2.md"]) assert.equal((await downloaded(page, button(page, `Download ${name}`))).name, name);
});

test("a long answer stays at its start, follows a reader who goes to its end, and lets go at a small scroll up", async (t) => {
  const { page, stream } = await answering(t);
  let count = 0;
  async function grow() {
    stream.events(append(artifact("a", `${"A paragraph.\n\n".repeat(30)}Mark ${++count}\n\n`)));
    await page.getByText(`Mark ${count}`).waitFor();
    await twoFrames(page);
  }
  stream.events(task("WORKING"));
  await grow();
  const [view, first] = [await scroller(page).boundingBox(), await page.getByText("A paragraph.").first().boundingBox()];
  assert.ok(first.y > view.y && first.y < view.y + 150);

  await button(page, "Go to the end").click();
  await grow();
  assert.equal(await distanceToEnd(page), 0);
  const state = await lastTurn(page).locator(".timeline").boundingBox();
  assert.ok(Math.abs(state.y - view.y) < 2, "the state stays in view");

  await scroller(page).hover();
  const top = (await scroller(page).evaluate((box) => box.scrollTop)) - 10;
  await page.mouse.wheel(0, -10);
  await page.waitForFunction((top) => document.querySelector(".scroller").scrollTop === top, top);
  await grow();
  assert.equal(await scroller(page).evaluate((box) => box.scrollTop), top);
});

test("a table of 5,000 rows is drawn a bounded number of rows at a time, and a new row redraws few", async (t) => {
  const { page, stream } = await answering(t);
  await page.evaluate(() => {
    globalThis.rowsInEachTask = [];
    let isSameTask = false;
    new MutationObserver((changes) => {
      const added = changes.flatMap(({ addedNodes }) => [...addedNodes]).flatMap((node) => [...(node.querySelectorAll?.("tbody tr") ?? [])]);
      globalThis.rowsInEachTask.push((isSameTask ? globalThis.rowsInEachTask.pop() : 0) + new Set(added).size);
      if (!isSameTask) setTimeout(() => (isSameTask = false));
      isSameTask = true;
    }).observe(document.body, { childList: true, subtree: true });
  });
  const drawn = () => page.evaluate(() => globalThis.rowsInEachTask.splice(0));
  const showsRows = (count) => page.waitForFunction((count) => document.querySelectorAll("tbody tr").length === count, count);
  const row = (index) => `| ${index} | name |\n`;
  const rows = Array.from({ length: 4999 }, (_, index) => append(artifact("a", row(index))));
  stream.events(task("WORKING"), set(artifact("a", "| n | name |\n|-|-|\n")), ...rows);
  await showsRows(4999);
  const most = Math.max(...(await drawn()));
  assert.ok(most <= 600, `${most} rows at once is more than a few sections of 200`);
  stream.events(append(artifact("a", row(4999))));
  await showsRows(5000);
  assert.ok((await drawn()).reduce((sum, rows) => sum + rows) <= 200);
  const shown = await page.evaluate(() => [...document.querySelectorAll("td:first-child")].map((cell) => Number(cell.textContent)));
  assert.deepEqual(shown, [...Array(5000).keys()]);
});
