/** The endpoint's origin, if it is not that of the address. */
export function foreignOrigin(endpoint: string, address: string): string | undefined {
  const { origin } = new URL(endpoint);
  return origin === new URL(address).origin ? undefined : origin;
}
