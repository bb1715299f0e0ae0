import { labelOf, savedAgents } from "./saved-agents";

const SUBJECTS = ["selection", "page"] as const;

/** Two rebuilds at once would create each item twice. */
export function rebuildMenu() {
  return navigator.locks.request("menu", async () => {
    await chrome.contextMenus.removeAll();
    const agents = await savedAgents();
    for (const agent of agents) {
      // In a title, "%s" stands for the selection and "&" marks an access key.
      const name = labelOf(agent, agents).replaceAll("%s", "% s").replaceAll("&", "&&");
      for (const subject of SUBJECTS) {
        chrome.contextMenus.create({
          id: JSON.stringify({ subject, address: agent.address }),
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
