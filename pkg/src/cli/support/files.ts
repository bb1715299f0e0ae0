import { mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, extname, join, parse } from "node:path";
import { toFile, type Part } from "../../index.js";
import { UsageError } from "./command.js";

const MEDIA_TYPES: Record<string, string> = {
  ".csv": "text/csv",
  ".gif": "image/gif",
  ".html": "text/html",
  ".jpeg": "image/jpeg",
  ".jpg": "image/jpeg",
  ".json": "application/json",
  ".md": "text/markdown",
  ".mp3": "audio/mpeg",
  ".mp4": "video/mp4",
  ".pdf": "application/pdf",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".toml": "application/toml",
  ".txt": "text/plain",
  ".wav": "audio/wav",
  ".webp": "image/webp",
  ".xml": "application/xml",
  ".yaml": "application/yaml",
  ".yml": "application/yaml",
  ".zip": "application/zip",
};

/** A file by its path or URL, which may end in `;type=MEDIA_TYPE`. */
export async function attach(given: string): Promise<File | Part> {
  const [source = "", stated] = given.split(";type=");
  const isUrl = /^https?:\/\//i.test(source) && URL.canParse(source);
  const path = isUrl ? new URL(source).pathname : source;
  const mediaType = stated ?? MEDIA_TYPES[extname(path).toLowerCase()];
  if (isUrl) return { url: source, filename: basename(path), mediaType };
  const bytes = await readFile(path).catch((error: Error) => {
    throw new UsageError(`${path} cannot be attached: ${error.message}`);
  });
  return new File([bytes], basename(path), { type: mediaType });
}

/** Writes a part into `directory`, and gives its path. The agent chooses no folder, and replaces no file. */
export async function save(part: Part, directory: string): Promise<string> {
  const plain = basename((part.filename ?? "").replaceAll("\\", "/")).replace(/^\.+|[\p{Cc}:]/gu, "");
  const { name, ext } = parse(plain || "file");
  const bytes = new Uint8Array(await (await toFile(part)).arrayBuffer());
  await mkdir(directory, { recursive: true });
  for (let copy = 1; ; copy++) {
    const path = join(directory, `${name}${copy > 1 ? `-${copy}` : ""}${ext}`);
    try {
      await writeFile(path, bytes, { flag: "wx" });
      return path;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
  }
}
