import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { bundleWorker } from "../support/bundle.mjs";
import { withBucket } from "../support/r2.mjs";
import { startWorkerd } from "../support/workerd.mjs";
import { assertAccessible } from "./accessibility.mjs";
import { button, messageField, output, reaches, send } from "./chat.mjs";
import { PHONE, attach, attachments, copiedAsCurl, downloaded, sendTo, showPane, useInspector } from "./inspector.mjs";

const world = useInspector(() => {
  bundleWorker("tests/browser/form-agent.mjs", "form-agent");
  return startWorkerd("scripted-ts", { edit: (config) => withBucket(config).replaceAll("build/scripted-ts/", "build/form-agent/") });
});

const file = (name, size) => ({ name, mimeType: "application/octet-stream", buffer: randomBytes(size) });
const form = (page) => page.getByRole("form", { name: "The agent's form" });

test("a question's form is drawn, a refusal stands beside its field, and the answer arrives as data", async (t) => {
  const page = await world.open(t, world.agent("plain"), PHONE);
  await send(page, "book");
  await form(page).waitFor();
  await page.reload();
  await form(page).getByText("<b>Where</b> to").waitFor();
  assert.match(await form(page).innerText(), /City.*Nights.*Breakfast.*Guest.*Arrival/s);
  await form(page).getByLabel("City").fill(" Lisbon ");
  await form(page).getByLabel("Arrival").fill("2027-03-01");
  await form(page).getByLabel("cot").check();
  await form(page).getByLabel("Name").fill("A");
  await form(page).getByLabel("Stops").fill("[{");
  await button(page, "Answer").click();
  await form(page).getByRole("alert").getByText("This is not JSON").waitFor();
  await form(page).getByLabel("Stops").fill('[{"at": "Porto"}]');
  await button(page, "Answer").click();

  const name = form(page).getByLabel("Name").and(page.locator(":focus[aria-invalid=true]"));
  await name.waitFor();
  assert.match(await page.locator(`#${await name.getAttribute("aria-describedby")}`).innerText(), /3/);
  assert.deepEqual([await page.getByRole("alert").count(), await page.getByRole("article").count()], [1, 1]);
  await assertAccessible(page);
  await name.fill("Ada");
  await button(page, "Answer").dblclick();
  await reaches(page, "Completed");
  const stay = { city: "Lisbon", nights: 2, arrival: "2027-03-01", room: 2, breakfast: false, extras: ["cot"], guest: { name: "Ada" }, stops: [{ at: "Porto" }] };
  assert.deepEqual(JSON.parse(await output(page).locator("pre").textContent()), stay);
  assert.deepEqual([await form(page).count(), await page.getByRole("article").count()], [0, 2]);
  await messageField(page).and(page.locator(":focus")).waitFor();
});

test("a form can be answered in words", async (t) => {
  const page = await world.open(t, world.agent("plain"));
  await send(page, "book");
  await form(page).waitFor();
  await send(page, "Two nights in Lisbon");
  await reaches(page, "Completed");
  assert.deepEqual([await output(page).innerText(), await form(page).count()], ["Two nights in Lisbon", 0]);
});

test("a schema that is odd, huge or no schema at all still gives a form that can be sent", async (t) => {
  const stub = world.stub();
  const page = await world.open(t, stub.address);
  const many = Object.fromEntries(Array.from({ length: 5000 }, (_, index) => [index, { type: "string" }]));
  const cases = [
    [JSON.parse('{"properties": {"__proto__": {"type": "string", "title": {}, "format": "constructor"}}, "required": 7}'), "x", '{"__proto__":"x"}'],
    [{ type: "object", properties: many }, '{"1": "x"}', '{"1":"x"}'],
    [{ type: "string" }, "x", '"x"'],
    ["nonsense", "[1]", "[1]"],
  ];
  let stream = await sendTo(stub, page, "go");
  for (const [index, [schema, typed, sent]] of cases.entries()) {
    const message = { messageId: `q${index}`, role: "ROLE_AGENT", parts: [{ text: `Question ${index}` }], metadata: { "urn:a2a-edge:forms:v1": { schema } } };
    const task = { id: "t", contextId: "c", status: { state: "TASK_STATE_INPUT_REQUIRED", message } };
    stub.calls.GetTask = (reply) => reply.result(task);
    stream.events({ task }).end();
    await page.getByText(`Question ${index}`).waitFor();
    await form(page).getByRole("textbox").fill(typed);
    [stream] = await Promise.all([stub.nextStream(), button(page, "Answer").click()]);
    assert.equal(JSON.stringify(stub.requests.at(-1).params.message.parts), `[{"data":${sent}}]`);
  }
});

test("the limit on attachments is the card's", async (t) => {
  const page = await world.open(t, world.agent("plain"));
  await send(page, "book");
  await form(page).waitFor();
  await attach(page, file("fits.bin", 71_900), file("over.bin", 3100));
  assert.match(await page.getByRole("alert").innerText(), /Not attached: over\.bin.*75 kB.*This agent takes 71\.9 kB/s);
  assert.deepEqual(await attachments(page), ["fits.bin"]);
  assert.equal(await button(page, "Attach anyway").count(), 0);
  await send(page, "with a file");
  await reaches(page, "Completed");
});

test("with a bucket the limit is each file's, and an upload is in the wire log and can be downloaded", async (t) => {
  const page = await world.open(t, world.agent("bucket"));
  await page.getByRole("heading", { name: "Hotel" }).first().waitFor();
  const files = [file("one.bin", 900_000), file("two.bin", 900_000), file("over.bin", 1_100_000)];
  await attach(page, ...files);
  assert.match(await page.getByRole("alert").innerText(), /Not attached: over\.bin.*up to 1 MB each/s);
  await send(page, "book");
  await form(page).waitFor();

  assert.ok((await downloaded(page, button(page, "Download two.bin"))).bytes.equals(files[1].buffer));
  await showPane(page, "Wire");
  await page.getByRole("tabpanel").locator("summary", { hasText: "/edge/files" }).filter({ hasNotText: "link" }).first().click();
  await page.getByText(/The body is (one|two)\.bin, of 900,000 bytes/).waitFor();
  assert.match(await copiedAsCurl(page, page), /--data-binary '@\.\/(one|two)\.bin'/);
});
