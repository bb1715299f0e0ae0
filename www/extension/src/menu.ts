import { savedAgents } from "./agents";

const SUBJECTS = ["selection", "page"] as const;

/** Two rebuilds at once would create each item twice. */
export function rebuildMenu() {
  return navigator.locks.request("menu", async () => {
    await chrome.contextMenus.removeAll();
    for (const { address, card } of await savedAgents()) {
      // In a title, "%s" stands for the selection and "&" marks an access key.
      const name = card.name.replaceAll("%s", "% s").replaceAll("&", "&&");
      for (const subject of SUBJECTS) {
        chrome.contextMenus.create({
          id: JSON.stringify({ subject, address }),
          title: `Send ${subject} to ${name}`,
          contexts: [subject],
          documentUrlPatterns: ["https://*/*", "http://*/*"],
        });
      }
    }
  });
}

export function chosenIn(click: chrome.contextMenus.OnClickData) {
  return JSON.parse(String(click.menuItemId)) as { subject: (typeof SUBJECTS)[number]; address: string };
}
