import { fromBase64 } from "../boundary/base64.js";
import { A2AError, invalid } from "../error.js";
import type { Part } from "../model.js";
import type { Fetch } from "../client/settings.js";

/** How `toFile` downloads a part. */
export interface FileOptions {
  /** Downloads a `url` part. Give your own to add credentials or to limit the hosts. */
  fetch?: Fetch | undefined;
  signal?: AbortSignal | undefined;
}

/** Any part as a `File`. A `url` part is downloaded, without credentials. */
export async function toFile(part: Part, options: FileOptions = {}): Promise<File> {
  const body = await bodyOf(part, options);
  return new File([body], part.filename ?? "file", { type: part.mediaType ?? body.type });
}

function bodyOf(part: Part, options: FileOptions): Blob | Promise<Blob> {
  if (part.url !== undefined) return download(part.url, options);
  if (part.raw !== undefined) return new Blob([fromBase64(part.raw)]);
  if (part.text !== undefined) return new Blob([part.text], { type: "text/plain" });
  return new Blob([JSON.stringify(part.data)], { type: "application/json" });
}

async function download(url: string, options: FileOptions): Promise<Blob> {
  if (!/^(https?|data):/i.test(url)) throw invalid("part.url", "must be an http, https or data URL");
  const { fetch = globalThis.fetch, signal } = options;
  let status: number | undefined;
  try {
    const response = await fetch(url, { credentials: "omit", signal });
    status = response.status;
    if (response.ok) return await response.blob();
    await response.body?.cancel();
  } catch (cause) {
    signal?.throwIfAborted();
    throw new A2AError("NETWORK", `${url} could not be downloaded: ${String(cause)}`, { cause });
  }
  throw new A2AError("NETWORK", `${url} answered with status ${status}`, { status });
}
