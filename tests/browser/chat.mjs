// Drives the chat, which the inspector and the extension's panel share.
import assert from "node:assert/strict";

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const messageField = (page) => page.getByRole("textbox", { name: "Message" });
export const lastTurn = (page) => page.getByRole("article").last();

/** The text of the last turn's first artifact. */
export const output = (page) => lastTurn(page).locator(".artifact > .stack").first();

/** Sends with the Enter key, and waits for the turn to appear. */
export async function send(page, text) {
  const turns = await page.getByRole("article").count();
  await messageField(page).fill(text);
  await button(page, "Send").and(page.locator(":enabled")).waitFor();
  await messageField(page).press("Enter");
  await page.getByRole("article").nth(turns).waitFor();
}

export const reaches = (page, state) => lastTurn(page).locator(".timeline .badge", { hasText: state }).waitFor();

/** Waits for part of a `chunks` command's output, with the rest still to come. */
export async function isMidStream(page) {
  await output(page).getByText(/0\s+1\s+2/).waitFor();
  assert.equal(await lastTurn(page).locator(".timeline .badge").innerText(), "Working");
}

export async function showsEveryChunkOnce(page, count) {
  await reaches(page, "Completed");
  const shown = (await output(page).innerText()).trim().split(/\s+/);
  assert.deepEqual(shown, Array.from({ length: count }, (_, index) => String(index)));
}

export async function signIn(page, token) {
  await page.getByLabel("Token", { exact: true }).fill(token);
  await button(page, "Sign in").click();
}
