export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}

/** A binary that the build put inline, as base64 of gzip. */
export function unpackInline(text: string): Promise<ArrayBuffer> {
  const gzipped = new Blob([fromBase64(text)]).stream();
  return new Response(gzipped.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}
