// The extension holds host permissions only for saved agents, and for the providers that they sign in at.

/** Firefox's match patterns cannot name a port. */
export function accessTo(addresses: readonly string[]) {
  return { origins: addresses.map((address) => new URL(address)).map(({ protocol, hostname }) => `${protocol}//${hostname}/*`) };
}

/** It must be called straight from a click or a key press. */
export async function requestAccess(addresses: readonly string[]) {
  if (await chrome.permissions.request(accessTo(addresses))) return;
  throw new Error(`The extension needs access to ${addresses.map((address) => new URL(address).hostname).join(" and ")}.`);
}

export async function keepAccessOnlyTo(addresses: readonly string[]) {
  const needed = accessTo(addresses).origins;
  const { origins = [] } = await chrome.permissions.getAll();
  // A grant for many hosts is the user's own, made in the browser's settings.
  const spare = origins.filter((origin) => !needed.includes(origin) && /^https?:\/\/[^*]/.test(origin));
  if (spare.length > 0) await chrome.permissions.remove({ origins: spare });
}
