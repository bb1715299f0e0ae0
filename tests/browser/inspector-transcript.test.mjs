import assert from "node:assert/strict";
import { test } from "node:test";
import { append, artifact, set, status, task } from "../package/support/mock-agent.mjs";
import { button, lastTurn, output, reaches } from "./chat.mjs";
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
  await Promise.all([scroller(page).evaluate((box) => new Promise((done) => box.addEventListener("scrollend", () => done()))), page.mouse.wheel(0, -10)]);
  const top = await scroller(page).evaluate((box) => box.scrollTop);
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
  stream.events(task("WORKING"), set(artifact("a", `| n | name |\n|-|-|\n${Array.from({ length: 4999 }, (_, index) => row(index)).join("")}`)));
  await showsRows(4999);
  assert.ok(Math.max(...(await drawn())) <= 200);
  stream.events(append(artifact("a", row(4999))));
  await showsRows(5000);
  assert.ok((await drawn()).reduce((sum, rows) => sum + rows) <= 200);
  const shown = await page.evaluate(() => [...document.querySelectorAll("td:first-child")].map((cell) => Number(cell.textContent)));
  assert.deepEqual(shown, [...Array(5000).keys()]);
});
