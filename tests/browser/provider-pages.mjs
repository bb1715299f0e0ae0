// What a person does on the pages of tests/trust/provider.mjs.

/** Logs in as `name`, and consents. */
export async function approve(page, name) {
  await page.locator("[name=login]").fill(name);
  await page.locator("[name=password]").fill("any");
  await page.getByRole("button", { name: "Sign-in" }).click();
  // The window may close before the click is known to be over.
  await page.getByRole("button", { name: "Continue" }).click().catch((error) => page.isClosed() || Promise.reject(error));
}

export const decline = (page) => page.getByRole("link", { name: "Cancel" }).click({ noWaitAfter: true });

export async function enterDeviceCode(page, url, code) {
  await page.goto(url);
  await page.locator("[name=user_code]").fill(code);
  await page.getByRole("button", { name: "Continue" }).click();
  await page.getByRole("heading", { name: "Confirm Device" }).waitFor();
  await page.getByRole("button", { name: "Continue" }).click();
}
