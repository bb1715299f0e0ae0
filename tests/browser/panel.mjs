/* global chrome */
// Drives the built extension, with its panel in a tab.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before } from "node:test";
import { root, startWorkerd } from "../support/workerd.mjs";
import { button } from "./chat.mjs";
import { addAgent, loadExtension } from "./extension.mjs";
import { startSite } from "./site.mjs";

export const HOST = "http://127.0.0.1/*";

export const picker = (panel) => panel.getByRole("combobox", { name: "Show conversation" });
export const entry = (panel, address) => panel.getByRole("listitem").filter({ has: panel.getByText(address, { exact: true }) });
export const agree = (panel, verb) => button(panel.getByRole("dialog"), verb).click();
export const savedAgents = async (panel) => (await panel.evaluate(() => chrome.storage.local.get("agents"))).agents;

export async function choose(panel, name) {
  await picker(panel).selectOption(await picker(panel).getByRole("option", { name }).getAttribute("value"));
}

/** Fills in the visible sign-in form within `scope`. */
export async function submitSecret(scope, secret) {
  await scope.locator("[type=password]:visible").fill(secret);
  await button(scope, "Sign in").click();
}

/** Signs in under the agent's entry, and goes back to the chat. */
export async function signInAt(panel, address, secret) {
  await button(panel, "Agents").click();
  await entry(panel, address).locator("details").evaluate((details) => (details.open = true));
  await submitSecret(entry(panel, address), secret);
  await button(entry(panel, address), "Sign out").waitFor();
  await button(panel, "Done").click();
}

/** All that the extension has stored, as text. */
export const everythingStored = (panel) =>
  panel.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open("a2a-edge"));
    const conversations = await result(database.transaction("conversations").objectStore("conversations").getAll());
    database.close();
    return JSON.stringify([conversations, { ...localStorage }, await chrome.storage.local.get(), await chrome.storage.session.get()]);
  });

/** The panel of an extension that starts with a sample of what one stored. */
export async function panelWithStorage(t, stored) {
  const extension = await loadExtension(t, join(root, "www/extension/dist/chrome"));
  await extension.allowHost(HOST);
  // A page of the extension that runs none of its code.
  const page = await extension.openPage("manifest.json");
  await extension.stopWorker(page);
  await page.evaluate(async ({ local, conversations, drafts }) => {
    const done = (request) => new Promise((resolve, reject) => Object.assign(request, { onsuccess: resolve, onerror: reject }));
    await done(indexedDB.deleteDatabase("a2a-edge"));
    const opening = indexedDB.open("a2a-edge", 1);
    opening.onupgradeneeded = () => {
      const table = opening.result.createObjectStore("conversations", { keyPath: "conversation.id" });
      for (const record of conversations) table.put(record);
    };
    await done(opening);
    opening.result.close();
    await chrome.storage.local.set(local);
    Object.assign(localStorage, drafts);
  }, stored);
  await page.evaluate((host) => chrome.permissions.request({ origins: [host] }), HOST);
  return extension.openPage("panel.html");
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

/** Gives a test file the scripted agents and a site. */
export function useExtension(startAgents = startWorkerd) {
  const world = {
    agent: (mount) => `${world.server.url}/${mount}`,

    /** Saves the agents at `addresses`, and shows the chat. An uncaught error in the panel fails the test. */
    async open(t, addresses, options) {
      const extension = await loadExtension(t, join(root, "www/extension/dist/chrome"), options);
      const panel = await extension.openPage("panel.html");
      const errors = [];
      panel.on("pageerror", (error) => errors.push(error));
      t.after(() => assert.deepEqual(errors, []));
      if (!options?.profile) assert.deepEqual((await panel.evaluate(() => chrome.permissions.getAll())).origins, []);
      await extension.allowHost(HOST);
      for (const address of addresses) {
        await addAgent(panel, address);
        await entry(panel, address).waitFor();
        await button(panel, "Add").and(panel.locator(":enabled")).waitFor();
      }
      if (addresses.length > 0) await button(panel, "Done").click();
      // A tab that is not in front draws slowly.
      return { ...extension, panel, clickMenu: (...choice) => clickMenu(extension.worker, ...choice).then(() => panel.bringToFront()) };
    },
  };
  before(async () => {
    world.server = await startAgents();
    world.site = await startSite();
  });
  after(() => Promise.all([world.site?.stop(), world.server?.stop()]));
  return world;
}
