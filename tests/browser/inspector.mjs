import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before } from "node:test";
import { launchHeadlessShell } from "../support/chromium.mjs";
import { startWorkerd } from "../support/workerd.mjs";
import { button, send, signIn } from "./chat.mjs";
import { startSite } from "./site.mjs";
import { stubAgent } from "./stub-agent.mjs";

export const PHONE = { viewport: { width: 360, height: 700 } };

export const showPane = (page, name) => page.getByRole("tab", { name }).click();
export const sidePane = (page) => page.getByRole("tabpanel");
export const attach = (page, ...files) => page.locator("input[type=file]").setInputFiles(files);
export const attachments = (page) => page.getByRole("list", { name: "Attachments" }).locator("code").allInnerTexts();
export const wireRow = (page, text) => sidePane(page).locator("details", { has: page.locator("summary", { hasText: text }) }).first();

/** All that the page holds, shown or hidden, and all that the browser stores for it. */
export const everything = (page) =>
  page.evaluate(() => {
    const typed = [...document.querySelectorAll("input, textarea")].map(({ value }) => value);
    return JSON.stringify([document.body.innerHTML, typed, sessionStorage, localStorage]);
  });

export async function enterAddress(page, address) {
  await page.getByRole("textbox", { name: "Agent address" }).fill(address);
  await page.keyboard.press("Enter");
}

export async function signedIn(page, token) {
  await signIn(page, token);
  await button(page, "Sign in again").waitFor();
}

export async function useInterface(page, name) {
  await page.getByRole("radio", { name }).click();
  await page.getByRole("radio", { name, checked: true }).and(page.getByRole("radio", { name: "In use" })).waitFor();
}

export async function downloaded(page, control) {
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

export async function copiedAsCurl(page, row) {
  await button(row, "Copy as curl").click();
  await button(row, "Copied").waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

/** Sends to a stub, and gives the stream for the test to write. */
export const sendTo = async (stub, page, text) => (await Promise.all([stub.nextStream(), send(page, text)]))[0];

/** Gives a test file Chromium, the scripted agents, and the inspector as a static site on another origin. With `null`, it starts no agents. */
export function useInspector(startAgents = startWorkerd) {
  const world = {
    /** A page on the agent at `address`, or on none. An uncaught error in it fails the test. */
    async open(t, address, options = {}) {
      const context = await world.browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
      const page = await context.newPage();
      const errors = [];
      page.on("pageerror", (error) => errors.push(error));
      t.after(async () => {
        await context.close();
        assert.deepEqual(errors, []);
      });
      const query = address ? `?${new URLSearchParams({ agent: address })}` : "";
      await page.goto(`${world.site.url}/inspector/${query}`);
      return page;
    },
    stub: (options) => stubAgent(world.site, options),
    agent: (mount) => `${world.server.url}/${mount}`,
  };
  before(async () => {
    world.site = await startSite();
    world.browser = await launchHeadlessShell();
    world.server = await startAgents?.();
  });
  after(() => Promise.all([world.browser?.close(), world.site?.stop(), world.server?.stop()]));
  return world;
}
