const THIS_COMPUTER = /^(localhost|127\.0\.0\.1|\[::1\])([:/]|$)/i;

/** What a person typed, as an agent's address. A bare host is HTTPS, unless it is this computer. */
export function toAddress(typed: string): string {
  const text = typed.trim();
  if (text.includes("://")) return text;
  return `${THIS_COMPUTER.test(text) ? "http" : "https"}://${text}`;
}

/** @internal Whether what is sent to this URL is hidden from the network. */
export function isPrivate({ protocol, host }: URL): boolean {
  return protocol === "https:" || (protocol === "http:" && THIS_COMPUTER.test(host));
}
