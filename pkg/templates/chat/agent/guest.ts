/** A guest is whoever holds a key that their browser made up. Names are logged, so the name is the key's hash. */
export async function guest(key: string): Promise<{ name: string } | undefined> {
  if (key.length < 32) return undefined;
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(key));
  return { name: btoa(String.fromCharCode(...new Uint8Array(hash))) };
}
