// A headless Firefox behind geckodriver. Playwright drives only its own patched build, so this speaks WebDriver.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
const PATIENCE_MS = 60_000;

/** No name resolves, so nothing reaches past this computer. The rest keeps Firefox from trying. */
const OFFLINE = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "app.normandy.enabled": false,
  "app.update.disabledForTesting": true,
  "browser.region.network.url": "",
  "browser.safebrowsing.malware.enabled": false,
  "browser.safebrowsing.phishing.enabled": false,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "datareporting.usage.uploadEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.getAddons.cache.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "extensions.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "toolkit.telemetry.enabled": false,
  "toolkit.telemetry.unified": false,
};

async function startDriver(home) {
  const env = {
    ...process.env,
    LD_LIBRARY_PATH: join(home, "lib"),
    MOZ_CRASHREPORTER_DISABLE: "1",
    MOZ_REMOTE_SETTINGS_DEVTOOLS: "1",
  };
  // System access is what lets a test press the browser's own menus and prompts.
  const options = ["--host=127.0.0.1", "--port=0", "--allow-system-access"];
  const driver = spawn(join(home, "bin/geckodriver"), options, { env, stdio: ["ignore", "pipe", "ignore"] });
  await once(driver, "spawn");
  for await (const line of createInterface({ input: driver.stdout })) {
    const address = /Listening on (\S+)/.exec(line)?.[1];
    if (address) return { driver, address: (driver.stdout.resume(), address) };
  }
  throw new Error("geckodriver did not start");
}

/** Starts Firefox with a fresh profile, until the test ends. */
export async function launchFirefox(t) {
  const home = process.env.FIREFOX_HOME;
  assert.ok(home, "FIREFOX_HOME must name a conda environment with firefox and geckodriver");
  const { driver, address } = await startDriver(home);
  let session = "";

  async function command(method, path, body) {
    const request = { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(`http://${address}/session${session}${path}`, request);
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }
  t.after(async () => {
    if (session) await command("DELETE", "");
    driver.kill();
  });

  const options = { binary: join(home, "bin/FirefoxApp/firefox"), args: ["-headless"], prefs: OFFLINE };
  const wanted = { "moz:firefoxOptions": options, timeouts: { implicit: PATIENCE_MS } };
  session = `/${(await command("POST", "", { capabilities: { alwaysMatch: wanted } })).sessionId}`;

  const firefox = {
    command,
    open: (url) => command("POST", "/url", { url }),
    /** Runs a function in the page, and gives what it resolves to. */
    evaluate: (run, ...args) => command("POST", "/execute/sync", { script: `return (${run})(...arguments)`, args }),

    /** The first truthy result of a function that is run in the page again and again. */
    async until(run, ...args) {
      for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await setTimeout(100)) {
        const result = await firefox.evaluate(run, ...args);
        if (result) return result;
      }
      assert.fail(`never held: ${run} with ${args}`);
    },

    /** Waits for an element, by XPath if the selector starts with a slash. */
    async find(selector) {
      const reference = await command("POST", "/element", { using: selector[0] === "/" ? "xpath" : "css selector", value: selector });
      const path = `/element/${reference[ELEMENT]}`;
      return {
        reference,
        text: () => command("GET", `${path}/text`),
        click: () => command("POST", `${path}/click`, {}),
        type: (text) => command("POST", `${path}/value`, { text }),
      };
    },

    async rightClick(selector) {
      const { reference: origin } = await firefox.find(selector);
      const actions = [{ type: "pointerMove", origin, x: 0, y: 0 }, ...["pointerDown", "pointerUp"].map((type) => ({ type, button: 2 }))];
      await command("POST", "/actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
    },

    /** Does `work` with the browser's own window in place of the page. */
    async inChrome(work) {
      await command("POST", "/moz/context", { context: "chrome" });
      try {
        return await work();
      } finally {
        await command("POST", "/moz/context", { context: "content" });
      }
    },
  };
  return firefox;
}
