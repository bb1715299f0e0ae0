// The extension holds host permissions only for saved agents, and for the providers that they sign in at.
import { savedAgents } from "./saved-agents";

/** Firefox's match patterns cannot name a port. */
function accessTo(addresses: readonly string[]) {
  return { origins: addresses.map((address) => new URL(address)).map(({ protocol, hostname }) => `${protocol}//${hostname}/*`) };
}

export const hasAccess = (address: string) => chrome.permissions.contains(accessTo([address]));

export function onAccessChanged(listener: () => void) {
  chrome.permissions.onAdded.addListener(listener);
  chrome.permissions.onRemoved.addListener(listener);
}

/** It must be called straight from a click or a key press. */
export async function requestAccess(addresses: readonly string[]) {
  if (await chrome.permissions.request(accessTo(addresses))) return;
  throw new Error(`The extension needs access to ${addresses.map((address) => new URL(address).hostname).join(" and ")}.`);
}

/** Nothing is given up during `work`, which may use access that no saved agent accounts for yet. */
export const keepingAccess = <T>(work: () => Promise<T>) => navigator.locks.request("access", { mode: "shared" }, work);

export function giveUpSpareAccess() {
  return navigator.locks.request("access", { ifAvailable: true }, async (lock) => {
    // Whoever holds the lock does this afterwards.
    if (!lock) return;
    const used = (await savedAgents()).flatMap(({ address, endpoint, credential }) => [address, endpoint, ...(credential?.provider ?? [])]);
    const needed = accessTo(used).origins;
    const { origins = [] } = await chrome.permissions.getAll();
    // A grant for many hosts is the user's own, made in the browser's settings.
    const spare = origins.filter((origin) => !needed.includes(origin) && /^https?:\/\/[^*]/.test(origin));
    if (spare.length > 0) await chrome.permissions.remove({ origins: spare });
  });
}
