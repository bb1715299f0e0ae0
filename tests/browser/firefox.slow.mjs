/* global gBrowser, SidebarController, WebExtensionPolicy, ChromeUtils */
// The client, the inspector and the extension in Firefox. `make test-environments` runs this.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { buildSync } from "esbuild";
import { startCuttingProxy } from "../package/support/cutting-proxy.mjs";
import { chunksText } from "../package/support/mock-agent.mjs";
import { fixtureProject, serveFiles } from "../package/support/pages.mjs";
import { launchFirefox } from "../support/firefox.mjs";
import { root, startWorkerd } from "../support/workerd.mjs";
import { ARTICLE, servePages } from "./article.mjs";
import { startSite } from "./site.mjs";

const ENTER = "\uE007";
const ADDON = "@a2a-edge";

const [server, site] = await Promise.all([startWorkerd(), startSite()]);
after(() => Promise.all([server.stop(), site.stop()]));

const reaches = (firefox, state) => firefox.find(`//article[last()]//*[contains(@class, "badge")][. = "${state}"]`);
const showsSent = (firefox, text) => firefox.find(`//article[last()]//*[@class = "sent"][. = "${text}"]`);
const output = async (firefox) => (await firefox.find("article:last-of-type .artifact > .stack")).text();
const press = async (firefox, label) => (await firefox.find(`//*[self::button or self::summary][. = "${label}"]`)).click();
const type = async (firefox, selector, text) => (await firefox.find(selector)).type(text);

async function send(firefox, text) {
  await type(firefox, "#message", text);
  await firefox.find('//button[. = "Send"][not(@disabled)]');
  await type(firefox, "#message", ENTER);
  await showsSent(firefox, text);
}

test("the packed client streams from a script tag and from a bundle, and across cuts", async (t) => {
  const project = fixtureProject();
  const files = await serveFiles(project.directory);
  const proxy = await startCuttingProxy(server.port, Array(4).fill({ received: 4000 }));
  t.after(() => (proxy.stop(), files.stop(), project.remove()));
  buildSync({ entryPoints: [project.at("page.js")], outfile: project.at("bundle.js"), bundle: true, minify: true });
  const firefox = await launchFirefox(t);

  for (const page of ["bundled", "module", "global"]) {
    await firefox.open(`${files.url}/${page}.html?agent=${server.url}/open`);
    assert.equal(await firefox.until(() => document.querySelector("output").textContent), "0 1 2 ", page);
  }
  const text = await firefox.evaluate(async (address) => {
    const { connect, Conversation } = window.A2A;
    return (await new Conversation(await connect(address)).send("chunks 60 20 4")).text;
  }, `${proxy.url}/open`);
  assert.equal(text, chunksText(60, 4));
  assert.ok(proxy.cuts > 0);
});

test("the inspector answers a question after a reload", async (t) => {
  const firefox = await launchFirefox(t);
  await firefox.open(`${site.url}/inspector/?agent=${server.url}/open`);
  await send(firefox, "ask");
  await reaches(firefox, "Needs input");
  await firefox.command("POST", "/refresh", {});
  await reaches(firefox, "Needs input");
  await send(firefox, "Lisbon");
  await reaches(firefox, "Completed");
  assert.equal(await output(firefox), "Lisbon");
});

/** Right-clicks in the page, and chooses the extension's item in Firefox's own menu. */
async function chooseInMenu(firefox, selector, label) {
  await firefox.rightClick(selector);
  await firefox.inChrome(() =>
    firefox.until((label) => {
      const menu = document.getElementById("contentAreaContextMenu");
      const item = menu.state === "open" && menu.querySelector(`[label^="${label}"]`);
      return item && (menu.activateItem(item), true);
    }, label),
  );
}

test("the extension, through Firefox's own permission prompt, menu and sidebar", async (t) => {
  const other = await startSite();
  t.after(other.stop);
  servePages(site, other);
  const firefox = await launchFirefox(t);
  const inChrome = (run, ...args) => firefox.inChrome(() => firefox.until(run, ...args));
  await firefox.command("POST", "/moz/addon/install", { path: join(root, "www/extension/dist/firefox"), temporary: true });

  // The sidebar is no tab, so WebDriver reads the same panel in one.
  await inChrome(() => SidebarController.isOpen && (SidebarController.hide(), true));
  const articleTab = await firefox.command("GET", "/window");
  await inChrome((id) => !!gBrowser.addTrustedTab(WebExtensionPolicy.getByID(id).getURL("panel.html")), ADDON);
  const panelTab = (await firefox.command("GET", "/window/handles")).find((handle) => handle !== articleTab);
  const switchTo = (handle) => firefox.command("POST", "/window", { handle });

  await switchTo(panelTab);
  await type(firefox, "[name=address]", `${server.url}/keyed`);
  await press(firefox, "Add");
  await inChrome(() => {
    const prompt = document.getElementById("addon-webext-permissions-notification");
    return !!prompt?.checkVisibility() && (prompt.button.click(), !prompt.checkVisibility());
  });
  await press(firefox, "Not signed in");
  await type(firefox, "[type=password]", `alice-key${ENTER}`);
  await firefox.find('//summary[. = "Signed in"]');

  await switchTo(articleTab);
  await firefox.open(`${site.url}${ARTICLE.path}`);
  await chooseInMenu(firefox, "h1", "Send page to");
  await inChrome(() => SidebarController.isOpen && SidebarController.currentID.includes("a2a-edge"));
  await switchTo(panelTab);
  await reaches(firefox, "Completed");
  const sent = await firefox.evaluate(() => [...document.querySelectorAll(".sent .plain")].map((part) => part.textContent));
  assert.match(sent[0], new RegExp(`Not included: .*${new URL(other.url).host}`));
  assert.deepEqual(sent[1].split(/\n+/), ARTICLE.lines);

  await switchTo(articleTab);
  await firefox.evaluate(() => getSelection().selectAllChildren(document.querySelector("h1")));
  await chooseInMenu(firefox, "h1 span", "Send selection to");
  await switchTo(panelTab);
  await showsSent(firefox, "High water");
  await reaches(firefox, "Completed");
  assert.equal(await output(firefox), "High water");

  await send(firefox, "chunks 100 50 4");
  await reaches(firefox, "Working");
  await inChrome(async (id) => {
    const { ExtensionParent } = ChromeUtils.importESModule("resource://gre/modules/ExtensionParent.sys.mjs");
    const extension = ExtensionParent.GlobalManager.getExtension(id);
    await extension.terminateBackground({ disableResetIdleForTest: true });
    return extension.backgroundState === "stopped";
  }, ADDON);
  await reaches(firefox, "Completed");
  assert.deepEqual((await output(firefox)).trim().split(/\s+/), chunksText(100, 4).trim().split(/\s+/));
});
