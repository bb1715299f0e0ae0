/* global chrome */
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { connect } from "a2a-edge";
import { root, startWorkerd } from "../support/workerd.mjs";
import { button, isMidStream, output, reaches, send, showsEveryChunkOnce, signIn } from "./chat.mjs";
import { addAgent, loadExtension } from "./extension.mjs";
import { startSite } from "./site.mjs";

const HOST = "http://127.0.0.1/*";

let server, site;
before(async () => {
  server = await startWorkerd("scripted");
  site = await startSite();
});
after(() => Promise.all([site?.stop(), server?.stop()]));

const grantedOrigins = (panel) => panel.evaluate(async () => (await chrome.permissions.getAll()).origins);

/** The built extension with one saved agent, and its panel in a tab. */
async function withAgent(t, mount) {
  const extension = await loadExtension(t, join(root, "www/extension/dist/chrome"));
  const panel = await extension.openPage("panel.html");
  const address = `${server.url}/${mount}`;
  assert.deepEqual(await grantedOrigins(panel), []);
  await extension.allowHost(HOST);
  await addAgent(panel, address);
  await panel.getByRole("listitem").getByText(address).waitFor();
  return { ...extension, panel, address };
}

/** The native menu cannot be clicked from here. Updating the item first fails if it does not exist. */
function clickMenu(worker, page, subject, address) {
  const click = { menuItemId: JSON.stringify({ subject, address }), pageUrl: page.url(), frameId: 0 };
  return worker.evaluate(async (click) => {
    await navigator.locks.request("menu", () => chrome.contextMenus.update(click.menuItemId, {}));
    const [tab] = await chrome.tabs.query({ url: click.pageUrl });
    chrome.contextMenus.onClicked.dispatch(click, tab);
  }, click);
}

test("the menu sends a selection or a page to a saved agent, and the panel shows the answer", async (t) => {
  const { panel, worker, open, address } = await withAgent(t, "open");
  site.app.get("/article", (_request, response) =>
    response.send("<title>Tides</title><pre>first line\nsecond &lt;b>line</pre><p>Elsewhere<p hidden>Unseen"),
  );
  const article = await open(`${site.url}/article`);
  await article.locator("pre").selectText();

  await clickMenu(worker, article, "selection", address);
  await reaches(panel, "Completed");
  assert.equal(await output(panel).locator("p").textContent(), "first line\nsecond <b>line");

  await clickMenu(worker, article, "page", address);
  await output(panel).getByText("Elsewhere").waitFor();
  const echoed = await output(panel).innerText();
  assert.match(echoed, /\/article.*Tides.*first line/s);
  assert.doesNotMatch(echoed, /Unseen/);

  const picker = panel.getByRole("combobox", { name: "Show conversation" });
  assert.equal(await picker.getByRole("option").count(), 3);
  await button(panel, "Delete this conversation").click();
  await picker.getByRole("option", { name: "Page:" }).waitFor({ state: "detached" });
});

test("host access is held for saved agents only, and nothing is sent without it", async (t) => {
  const { panel, address } = await withAgent(t, "open");
  assert.deepEqual(await grantedOrigins(panel), [HOST]);
  await button(panel, "Done").click();
  await send(panel, "ask");
  await reaches(panel, "Needs input");

  await panel.evaluate((host) => chrome.permissions.remove({ origins: [host] }), HOST);
  await button(panel, "Cancel task").click();
  await panel.getByRole("alert").getByText(`Access to ${address} was withdrawn`).waitFor();

  await button(panel, "Agents").click();
  await addAgent(panel, address);
  await button(panel, "Add").and(panel.locator(":enabled")).waitFor();
  assert.deepEqual(await grantedOrigins(panel), [HOST]);
  await panel.getByRole("button", { name: /^Remove/ }).click();
  await panel.getByRole("heading", { name: "Add an agent" }).waitFor();
  await addAgent(panel, `${site.url}/no-agent`);
  await panel.getByRole("alert").getByText("No agent card at").waitFor();
  assert.deepEqual(await grantedOrigins(panel), []);

  await addAgent(panel, address);
  await button(panel, "Done").click();
  assert.equal(await panel.getByRole("option").count(), 1, "a removed agent's conversations are gone");
});

test("a signed-in task goes on after the service worker is stopped mid-stream", async (t) => {
  const { panel, address, stopWorker } = await withAgent(t, "keyed");
  await panel.getByText("Not signed in").click();
  await signIn(panel, "alice-key");
  await button(panel, "Sign out").waitFor();
  await button(panel, "Done").click();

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
