export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}

/** As many bytes as a call can take as its arguments. */
const PIECE = 8192;

export function toBase64(bytes: Uint8Array): string {
  let binary = "";
  for (let start = 0; start < bytes.length; start += PIECE) {
    binary += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(start, start + PIECE));
  }
  return btoa(binary);
}

/** A binary that the build put inline, as base64 of gzip. */
export function unpackInline(text: string): Promise<ArrayBuffer> {
  const gzipped = new Blob([fromBase64(text)]).stream();
  return new Response(gzipped.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}
