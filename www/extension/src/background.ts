import { hostConversations } from "a2a-edge/extension";
import { connectToSaved } from "./connection";
import { chosenIn, rebuildMenu } from "./menu";
import { setMenuFailure } from "./menu-failure";
import { pageIn, selectionIn } from "./page-content";
import { agentNamed, onAgentsChanged, ownerName, savedAgents } from "./saved-agents";

/** Firefox's counterpart of `chrome.sidePanel`. */
declare const browser: { sidebarAction: { open(): Promise<void> } };

const conversations = hostConversations({ connect: connectToSaved });

/** Browsers allow this only during a click, so nothing may be awaited before it. */
function openPanel({ windowId }: chrome.tabs.Tab) {
  void (chrome.sidePanel ? chrome.sidePanel.open({ windowId }) : browser.sidebarAction.open());
}

chrome.action.onClicked.addListener(openPanel);
chrome.runtime.onInstalled.addListener(rebuildMenu);
chrome.runtime.onStartup.addListener(rebuildMenu);
onAgentsChanged(rebuildMenu);

chrome.contextMenus.onClicked.addListener(async (click, tab) => {
  if (tab?.id === undefined) return;
  openPanel(tab);
  const { subject, address } = chosenIn(click);
  try {
    await setMenuFailure(null);
    const content = await (subject === "page" ? pageIn : selectionIn)(tab.id, click);
    const agent = agentNamed(await savedAgents(), address);
    await conversations.start(agent ? ownerName(agent) : address, content);
  } catch (thrown) {
    await setMenuFailure({ message: (thrown as Error).message });
  }
});
