import assert from "node:assert/strict";
import { after, before } from "node:test";
import { launchChromium } from "../support/chromium.mjs";
import { startWorkerd } from "../support/workerd.mjs";
import { startSite } from "./site.mjs";

export const showPane = (page, name) => page.getByRole("tab", { name }).click();

/** Gives a test file Chromium, the scripted agents, and the inspector as a static site on another origin. */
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
    agent: (mount) => `${world.server.url}/${mount}`,
  };
  before(async () => {
    world.server = await startAgents();
    world.site = await startSite();
    world.browser = await launchChromium();
  });
  after(() => Promise.all([world.browser?.close(), world.site?.stop(), world.server?.stop()]));
  return world;
}
