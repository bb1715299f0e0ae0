import { toFile, type Part } from "a2a-edge";

/** Saves a part that holds its own content. */
export async function download(part: Part, filename: string) {
  // A blob URL has this page's origin, so it must never be typed as something that a browser runs.
  const file = await toFile({ ...part, mediaType: "application/octet-stream" });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: filename }).click();
  URL.revokeObjectURL(href);
}
