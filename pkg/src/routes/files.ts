import type { Agent } from "../client/agent.js";
import type { Fetch } from "../client/settings.js";
import { A2AError } from "../error.js";
import type { AgentCard, Message, Part } from "../model.js";
import { callRoute, extensionOf, type RouteOptions } from "./call.js";

const FILES = "urn:a2a-edge:files:v1";

/** Files that are no larger together stay inside their message, which saves a request. */
const SMALL_BYTES = 256 * 1024;

/** What is left of a request for a message's ids, names and a little text. */
const ENVELOPE_BYTES = 4096;

/** How many bytes of a message's uploads have been sent. */
export interface UploadProgress {
  loaded: number;
  total: number;
}

/** For a message that has files. */
export interface UploadOptions {
  signal?: AbortSignal | undefined;
  /** Hears how the message's files are going, where the agent takes them as uploads. */
  onUpload?: ((progress: UploadProgress) => void) | undefined;
}

function limitsOf(card: AgentCard): { requestBytes?: number; uploadBytes?: number } {
  return extensionOf(card, FILES)?.params ?? {};
}

/** The most bytes that the card allows: in each file if the agent takes uploads, and otherwise in all of a message's files. */
export function fileLimitBytes(card: AgentCard): number {
  const { requestBytes = Infinity, uploadBytes } = limitsOf(card);
  return uploadBytes ?? Math.max(Math.floor((requestBytes - ENVELOPE_BYTES) * 0.75), requestBytes / 2);
}

/** @internal Refuses files that are too large, and uploads those that are to travel apart. Gives the address of each, by its place. */
export async function uploadFiles(agent: Agent, files: Blob[], message: Partial<Message>, { signal, onUpload }: UploadOptions): Promise<string[]> {
  const { uploadBytes, requestBytes = Infinity } = limitsOf(agent.card);
  const limit = fileLimitBytes(agent.card);
  const total = files.reduce((sum, { size }) => sum + size, 0);
  const large = files.find(({ size }) => size > limit);
  if (large ?? (!uploadBytes && total > limit)) {
    const what = large ? `${nameOf(large) ?? "The file"} has` : "The files have";
    const sizes = `${Math.ceil((large?.size ?? total) / 1e4) / 100} MB, and the agent takes at most ${Math.floor(limit / 1e4) / 100} MB`;
    throw new A2AError("TOO_LARGE", `${what} ${sizes}`);
  }
  const urls: string[] = [];
  let sent = 0;
  for (const file of uploadBytes && total > Math.min(SMALL_BYTES, requestBytes / 2) ? files : []) {
    const report = (loaded: number) => onUpload?.({ loaded: sent + loaded, total });
    const { messageId, contextId, taskId } = message;
    const query = { filename: nameOf(file), messageId, contextId, taskId };
    report(0);
    urls.push((await callRoute<{ url: string }>(agent, "POST", "files", { query, body: file, signal, fetch: uploader(agent, report) })).url);
    report(file.size);
    sent += file.size;
  }
  return urls;
}

const nameOf = (file: Blob) => (file as Partial<File>).name;

/** `fetch` cannot tell how much of a body has left. XMLHttpRequest can, but follows redirects with any credential. */
function uploader(agent: Agent, report: (loaded: number) => void): Fetch {
  return (url, init) => {
    if (agent.fetch || !globalThis.XMLHttpRequest || init.redirect !== "follow") return (agent.fetch ?? fetch)(url, init);
    const { headers, body, signal } = init as { headers: Headers; body: Blob; signal: AbortSignal };
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const request = new XMLHttpRequest();
      request.open("POST", url);
      headers.forEach((value, name) => request.setRequestHeader(name, value));
      request.upload.onprogress = ({ loaded }) => report(loaded);
      request.onloadend = (event) => (request.status ? resolve(new Response(request.response || null, { status: request.status })) : reject(event));
      signal.addEventListener("abort", () => request.abort());
      request.send(body);
    });
  };
}

/** Where a file is used. */
export type LinkFileOptions = RouteOptions & ({ taskId: string } | { contextId: string });

/**
 * The part with a `url` that can be downloaded now. An agent's links expire, and an upload has none until
 * it is asked for. Any other part is given back as it is.
 */
export async function linkFile(agent: Agent, part: Part, options: LinkFileOptions): Promise<Part> {
  if (!part.url || !limitsOf(agent.card).uploadBytes || !isStored(part.url)) return part;
  const { taskId, contextId } = options as Partial<Message>;
  const { url } = await callRoute<{ url: string }>(agent, "POST", "files/link", { ...options, body: { url: part.url, taskId, contextId } });
  return { ...part, url };
}

const isStored = (url: string) => url.includes("/edge/files/");
