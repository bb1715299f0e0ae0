/** What a person typed, as a URL. A bare host is HTTPS, unless it is this computer. */
export function toAddress(typed: string): string {
  const text = typed.trim();
  if (text.includes("://")) return text;
  return /^(localhost|127\.0\.0\.1|\[::1\])([:/]|$)/.test(text) ? `http://${text}` : `https://${text}`;
}

/** The endpoint's origin, if it is not that of the address. */
export function foreignOrigin(endpoint: string, address: string): string | undefined {
  const { origin } = new URL(endpoint);
  return origin === new URL(address).origin ? undefined : origin;
}
