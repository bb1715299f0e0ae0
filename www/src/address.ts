import { toAddress } from "a2a-edge";

const CARD_PATH = /\/\.well-known\/agent(-card)?\.json$/;
const PORT = /^\w+:\/\/[^/?#]*:([^/?#\]@]+)(?:[/?#]|$)/;

/** What a person typed, as a URL. If it cannot be one, this throws a sentence that says why. */
export function checkedAddress(typed: string): string {
  const text = typed.trim();
  if (!text) throw new Error("Enter the agent's address, such as https://agent.example.");
  const address = toAddress(text);
  const url = URL.parse(address);
  const port = PORT.exec(address)?.[1];
  if (!url && port) throw new Error(`"${port}" is not a port. A port is a number from 1 to 65535.`);
  // Chromium would take a space in a host's name, and escape it.
  if (!url || url.host.includes("%")) throw new Error(`"${text}" is not a web address.`);
  if (!/^https?:$/.test(url.protocol)) throw new Error("An agent's address starts with https:// or http://.");
  if (url.username || url.password) throw new Error("Take the user name and password out of the address, and sign in with them.");
  return address;
}

/** The one spelling of an agent's address, under which its sign-in and conversations are kept. */
export function agentKey(address: string): string {
  const { origin, pathname, search } = new URL(address);
  return origin + pathname.replace(/\/+$/, "").replace(CARD_PATH, "") + search;
}

/** The endpoint's origin, if it is not that of the address. */
export function foreignOrigin(endpoint: string, address: string): string | undefined {
  const { origin } = new URL(endpoint);
  return origin === new URL(address).origin ? undefined : origin;
}

/** A `fetch` that asks the agent itself. The browser's cache would show a stopped or edited agent as it was. */
export const fetchFresh = (url: string, init: RequestInit) => fetch(url, { ...init, cache: "no-store" });
