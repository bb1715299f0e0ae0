import assert from "node:assert/strict";
import axe from "axe-core";

/** Fails on any axe violation in the page as it stands, in the light theme or the dark. */
export async function assertAccessible(page) {
  // Evaluated, since a script tag would break the page's content security policy.
  if (!(await page.evaluate(() => "axe" in globalThis))) await page.evaluate(axe.source);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => globalThis.axe.run({ resultTypes: ["violations"] }));
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
    assert.deepEqual(found, [], `In the ${colorScheme} theme:\n${found.join("\n\n")}`);
  }
  await page.emulateMedia({ colorScheme: null });
}

const MOST_TAB_STOPS = 60;

/** Presses Tab until `target` has the focus. */
export async function tabTo(page, target) {
  await target.waitFor();
  for (let presses = 0; presses < MOST_TAB_STOPS; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  assert.fail(`Tab does not reach ${target}`);
}
