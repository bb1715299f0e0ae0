import type { Part } from "a2a-edge";

async function readFrom(tabId: number, frameId: number, read: () => string): Promise<string> {
  const [injection] = await chrome.scripting.executeScript({ target: { tabId, frameIds: [frameId] }, func: read });
  return injection?.result ?? "";
}

/** Chrome's `selectionText` has lost its line breaks, so it serves only where scripts cannot go, as in a PDF. */
export async function selectionIn(tabId: number, click: chrome.contextMenus.OnClickData): Promise<Part[]> {
  const exact = await readFrom(tabId, click.frameId ?? 0, () => String(getSelection())).catch(() => "");
  return [{ text: exact || (click.selectionText ?? "") }];
}

export async function pageIn(tabId: number, { pageUrl }: chrome.contextMenus.OnClickData): Promise<Part[]> {
  const text = await readFrom(tabId, 0, () => `${document.title}\n\n${document.body.innerText}`.trim());
  return [{ text: `Page: ${pageUrl}` }, { text }];
}
