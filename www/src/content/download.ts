import { toFile, type Part } from "a2a-edge";

export function save(content: Blob, filename: string) {
  // A blob URL has this page's origin, so it must never be typed as something that a browser runs.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: filename }).click();
  URL.revokeObjectURL(href);
}

/** Saves a part that holds its own content. */
export async function download(part: Part, filename: string) {
  save(await toFile({ ...part, mediaType: "application/octet-stream" }), filename);
}
