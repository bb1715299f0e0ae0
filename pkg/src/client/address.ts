import { LOOPBACK_HOSTS } from "../generated/hosts.js";

/** What a person typed, as an agent's address. A bare host is HTTPS, unless it is this computer. */
export function toAddress(typed: string): string {
  const text = typed.trim();
  if (text.includes("://")) return text;
  const [host] = /^(?:\[.*?\]|[^:/?#]*)/.exec(text.toLowerCase()) ?? [];
  return `${LOOPBACK_HOSTS.includes(host) ? "http" : "https"}://${text}`;
}

/** @internal Whether what is sent to this URL is hidden from the network. */
export function isPrivate({ protocol, hostname }: URL): boolean {
  return protocol === "https:" || (protocol === "http:" && LOOPBACK_HOSTS.includes(hostname));
}
