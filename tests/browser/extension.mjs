import { launchChromiumWithExtension } from "../support/chromium.mjs";
import { button } from "./chat.mjs";

export async function addAgent(panel, address) {
  await panel.getByRole("textbox", { name: "Agent address" }).fill(address);
  await button(panel, "Add").click();
}

/** Loads an unpacked extension into a fresh profile, until the test ends. */
export async function loadExtension(t, folder, options) {
  const context = await launchChromiumWithExtension(folder, options);
  t.after(() => context.close());
  const worker = context.serviceWorkers()[0] ?? (await context.waitForEvent("serviceworker"));
  const id = new URL(worker.url()).host;

  async function open(url) {
    const page = await context.newPage();
    await page.goto(url);
    return page;
  }

  // Any document of this origin has the settings' API, and the settings page itself is slow to load.
  const [settings] = context.pages();
  await settings.goto("chrome://extensions/strings.m.js");
  return {
    context,
    worker,
    open,
    openPage: (path) => open(`chrome-extension://${id}/${path}`),

    /** What a user does under "Site access". A headless browser cannot show the prompt. */
    allowHost: (pattern) =>
      settings.evaluate(([id, pattern]) => globalThis.chrome.developerPrivate.addHostPermission(id, pattern), [id, pattern]),

    /** Stops the service worker as the browser does. `restarted` resolves when it runs again. */
    async stopWorker(page) {
      const devtools = await context.newCDPSession(page);
      const status = (wanted) =>
        new Promise((resolve) =>
          devtools.on("ServiceWorker.workerVersionUpdated", ({ versions }) => {
            if (versions.some(({ runningStatus }) => runningStatus === wanted)) resolve();
          }),
        );
      await Promise.all([status("running"), devtools.send("ServiceWorker.enable")]);
      await Promise.all([status("stopped"), devtools.send("ServiceWorker.stopAllWorkers")]);
      return { restarted: status("running") };
    },
  };
}
