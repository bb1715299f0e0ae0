// A menu click has no page of its own to fail on, so the panel shows why it sent nothing.
import type { Failure } from "../../src/controls/Problem";

export const setMenuFailure = (menuFailure: Failure | null) => chrome.storage.session.set({ menuFailure });

export function watchMenuFailure(listener: (failure: Failure | undefined) => void) {
  async function read() {
    const { menuFailure } = await chrome.storage.session.get<{ menuFailure?: Failure | null }>("menuFailure");
    listener(menuFailure ?? undefined);
  }
  chrome.storage.session.onChanged.addListener(read);
  void read();
}
