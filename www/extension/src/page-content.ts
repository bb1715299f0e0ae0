import type { Part } from "a2a-edge";
import { readPageText } from "./page-text";

async function readFrom<T>(tabId: number, frameId: number, read: () => T) {
  const [injection] = await chrome.scripting.executeScript({ target: { tabId, frameIds: [frameId] }, func: read });
  return injection?.result;
}

/** Chrome's `selectionText` has lost its line breaks, so it serves only where scripts cannot go, as in a PDF. */
export async function selectionIn(tabId: number, click: chrome.contextMenus.OnClickData): Promise<Part[]> {
  const exact = await readFrom(tabId, click.frameId ?? 0, () => String(getSelection())).catch(() => "");
  return [{ text: exact || (click.selectionText ?? "") }];
}

/** What was left out is said in the message itself, so that both the user and the agent know. */
export async function pageIn(tabId: number, { pageUrl }: chrome.contextMenus.OnClickData): Promise<Part[]> {
  const page = await readFrom(tabId, 0, readPageText);
  if (!page?.text) throw new Error("The page has no text that the extension can read. Select some, and send the selection.");
  const omission = page.unread.length > 0 ? `\nNot included: content embedded from ${page.unread.join(", ")}` : "";
  return [{ text: `Page: ${pageUrl}${omission}` }, { text: `${page.title}\n\n${page.text}`.trim() }];
}
