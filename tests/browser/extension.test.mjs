/* global chrome */
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "a2a-edge";
import { ARTICLE, servePages } from "./article.mjs";
import { button, isMidStream, output, reaches, send, showsEveryChunkOnce } from "./chat.mjs";
import { addAgent } from "./extension.mjs";
import { agree, entry, HOST, picker, signInAt, useExtension } from "./panel.mjs";
import { startSite } from "./site.mjs";

const world = useExtension();

const grantedOrigins = (panel) => panel.evaluate(async () => (await chrome.permissions.getAll()).origins);

test("the menu sends a selection or a page to a saved agent, and the panel shows the answer", async (t) => {
  const { site } = world;
  const address = world.agent("open");
  const { panel, clickMenu, open } = await world.open(t, [address]);
  site.app.get("/article", (_request, response) =>
    response.send("<title>Tides</title><pre>first line\nsecond &lt;b>line</pre><p>Elsewhere<p hidden>Unseen"),
  );
  const article = await open(`${site.url}/article`);
  await article.locator("pre").selectText();

  await clickMenu(article, "selection", address);
  await reaches(panel, "Completed");
  assert.equal(await output(panel).locator("p").textContent(), "first line\nsecond <b>line");

  await clickMenu(article, "page", address);
  await output(panel).getByText("Elsewhere").waitFor();
  const echoed = await output(panel).innerText();
  assert.match(echoed, /\/article.*Tides.*first line/s);
  assert.doesNotMatch(echoed, /Unseen/);

  assert.equal(await picker(panel).getByRole("option").count(), 3);
  await button(panel, "Delete this conversation").click();
  await agree(panel, "Delete");
  await picker(panel).getByRole("option", { name: "Page:" }).waitFor({ state: "detached" });

  await t.test("frames and shadow roots are sent, and a frame that cannot be read is named", async () => {
    const other = await startSite();
    t.after(other.stop);
    servePages(site, other);
    await clickMenu(await open(site.url + ARTICLE.path), "page", address);
    await reaches(panel, "Completed");
    const [heading, text] = await panel.locator(".sent .plain").allTextContents();
    assert.equal(heading, `Page: ${site.url}${ARTICLE.path}\nNot included: content embedded from ${new URL(other.url).host}`);
    assert.deepEqual(text.split(/\n+/), ARTICLE.lines);
  });

  await t.test("a page with no text is not sent, and the panel says why", async () => {
    site.app.get("/blank", (_request, response) => response.send("<title>Blank</title><canvas></canvas>"));
    await clickMenu(await open(`${site.url}/blank`), "page", address);
    await panel.getByRole("alert").getByText("The page has no text").waitFor();
    assert.equal(await picker(panel).getByRole("option").count(), 3);
  });
});

test("host access is held for saved agents only, and nothing is sent without it", async (t) => {
  const address = world.agent("open");
  const { panel } = await world.open(t, [address]);
  assert.deepEqual(await grantedOrigins(panel), [HOST]);
  await send(panel, "ask");
  await reaches(panel, "Needs input");

  await panel.evaluate((host) => chrome.permissions.remove({ origins: [host] }), HOST);
  await button(panel, "Cancel task").click();
  await panel.getByRole("alert").getByText(`Access to ${address} was withdrawn`).waitFor();

  await button(panel, "Allow access").click();
  await button(panel, "Allow access").waitFor({ state: "hidden" });
  await button(panel, "Cancel task").click();
  await reaches(panel, "Canceled");

  await button(panel, "Agents").click();
  await entry(panel, address).getByRole("button", { name: /^Remove/ }).click();
  await agree(panel, "Remove");
  await panel.getByRole("heading", { name: "Add an agent" }).waitFor();
  await addAgent(panel, `${world.site.url}/no-agent`);
  await panel.getByRole("alert").getByText("No agent card at").waitFor();
  assert.deepEqual(await grantedOrigins(panel), []);

  await addAgent(panel, address);
  await button(panel, "Done").click();
  assert.equal(await panel.getByRole("option").count(), 1, "a removed agent's conversations are gone");
});

test("a signed-in task goes on after the service worker is stopped mid-stream", async (t) => {
  const address = world.agent("keyed");
  const { panel, stopWorker } = await world.open(t, [address]);
  await signInAt(panel, address, "alice-key");

  await send(panel, "chunks 80 50 4");
  await isMidStream(panel);
  await stopWorker(panel);
  await showsEveryChunkOnce(panel, 80);
  const alice = await connect(address, { auth: "alice-key" });
  assert.equal((await alice.listTasks()).totalSize, 1);

  await send(panel, "ask");
  await reaches(panel, "Needs input");
  await (await stopWorker(panel)).restarted;
  await send(panel, "Lisbon");
  await reaches(panel, "Completed");
  assert.equal(await output(panel).innerText(), "Lisbon");
  assert.equal((await alice.listTasks()).totalSize, 2);

  await send(panel, "chunks 1000 50 4");
  await isMidStream(panel);
  await button(panel, "Cancel task").click();
  await reaches(panel, "Canceled");
});
