import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
// No page under test reaches past this computer, whatever it links to.
const LOOPBACK_ONLY = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"];
// Each new window would load two pages for its address bar and start a spare renderer, which cost more than most tests.
const UNSEEN = ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"];
// Chromium reads only its last --disable-features, so ours repeats what Playwright relies on.
const PLAYWRIGHT_DISABLES = [
  "AimEnabled", "AvoidCorsURLLoaderRestartOnRedirect", "AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose",
  "HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades", "LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints",
  "PaintHolding", "PreconnectToSearch", "SuppressFullscreenFromUnfocusedView", "ThirdPartyStoragePartitioning",
];
const QUIET = ["--disable-gpu", "--disable-quic", `--disable-features=${[...UNSEEN, ...PLAYWRIGHT_DISABLES]}`, ...LOOPBACK_ONLY];

function findChromium(names = NAMES) {
  if (process.env.CHROMIUM) return process.env.CHROMIUM;
  const folders = process.env.PATH.split(delimiter);
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error("Chromium is missing: put it on PATH, or name it in CHROMIUM");
  return found;
}

/** A headless Chromium, as a Playwright `Browser`. */
export function launchChromium({ args = [] } = {}) {
  return chromium.launch({ executablePath: findChromium(), args: [...QUIET, ...args] });
}

/** The same engine with no browser around it, where that is installed. It opens a page for much less, and suits a file of many. */
export function launchHeadlessShell() {
  return chromium.launch({ executablePath: findChromium(["chromium-headless-shell", ...NAMES]), args: QUIET });
}

/** A headless Chromium with one unpacked extension, as a `BrowserContext`. Without `profile`, a folder, nothing is kept. */
export function launchChromiumWithExtension(folder, { profile = "", ...options } = {}) {
  return chromium.launchPersistentContext(profile, {
    executablePath: findChromium(),
    args: [...QUIET, `--disable-extensions-except=${folder}`, `--load-extension=${folder}`],
    ...options,
  });
}
