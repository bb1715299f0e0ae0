// What the tutorial's reader does: write its files, and use its page.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { json } from "node:stream/consumers";
import { launchChromium } from "../support/chromium.mjs";
import { filesOf } from "../support/manual.mjs";
import { serve } from "./manual.mjs";

export function writeFiles(project) {
  const files = filesOf("tutorial");
  assert.equal(Object.keys(files).length, 6);
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(project, name)), { recursive: true });
    writeFileSync(join(project, name), `\n${text}`, { flag: name === "wrangler.toml" ? "a" : "w" });
  }
}

/** An OpenAI-compatible model that refunds the orders that it is told of, and then repeats the last result. */
async function startModel(context) {
  const server = createServer(async (request, response) => {
    const { role, content } = (await json(request)).messages.at(-1);
    const callFor = (order, index) => ({ index, id: crypto.randomUUID(), function: { name: "refund", arguments: JSON.stringify({ order }) } });
    const choice = role === "tool" ? { delta: { content: `The tool said ${content}` }, finish_reason: "stop" } : { delta: { tool_calls: content.match(/\d+/g).map(callFor) }, finish_reason: "tool_calls" };
    response.end(`data: ${JSON.stringify({ choices: [choice] })}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}/v1`;
}

export async function usePage(context, project) {
  // Wrangler runs the project's build command in the current directory.
  process.chdir(project);
  const secrets = { MODEL_URL: await startModel(context) };
  const { url } = await serve(context, { root: project, workers: [{ configPath: "wrangler.toml", secrets }] });
  const browser = await launchChromium();
  context.after(() => browser.close());
  const page = await browser.newPage();
  const shows = (text) => page.getByText(text).waitFor();
  const press = (name) => page.getByRole("button", { name }).click();
  async function signIn(key) {
    await page.goto(url);
    await page.getByLabel("Key").fill(key);
    await press("Sign in");
  }
  async function send(text) {
    await page.getByLabel("Message").fill(text);
    await press("Send");
  }

  await signIn("a guess");
  await page.getByRole("alert").getByText(/./).waitFor();
  assert.equal(await page.getByLabel("Message").isVisible(), false);

  await signIn("ada-local-key");
  await send("Refund order <b>1234</b>");
  await shows('refund {"order":"1234"}: approval-requested');
  await shows("<b>1234</b>");

  await signIn("bob-local-key");
  await send("Refund order 77");
  await press("Deny");
  await shows("output-denied");
  await shows("The tool said");
  assert.doesNotMatch(await page.getByRole("log").innerText(), /1234|refundedTo/);

  await signIn("ada-local-key");
  await press("Approve");
  await shows('The tool said {"order":"1234","refundedTo":"ada"');

  await send("Refund orders 5 and 6");
  await press("Approve");
  for (const order of [5, 6]) await shows(`refund {"order":"${order}"}: output-available`);
}
