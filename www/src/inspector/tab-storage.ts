import type { Part, SavedConversation, TaskStatus } from "a2a-edge";
import type { Credential } from "../sign-in/credential";

export interface SavedChat {
  conversation?: SavedConversation;
  timelines: Record<string, TaskStatus[]>;
  /** Contexts left behind in this tab. An anonymous caller can list tasks only by context. */
  earlier: { contextId: string; title: string }[];
}

interface Kept {
  chat: SavedChat;
  credential: Credential;
}

/** A tab has about five million characters of storage, which one attachment could fill. */
const LARGEST_KEPT_FILE = 200_000;

function withoutLargeFiles(_key: string, value: unknown) {
  const { raw, filename = "A file" } = Object(value) as Partial<Part>;
  if (typeof raw !== "string" || raw.length <= LARGEST_KEPT_FILE) return value;
  return { text: `(${filename} was too large to keep across a reload.)`, mediaType: "text/plain", filename };
}

export function recall<Kind extends keyof Kept>(kind: Kind, address: string): Kept[Kind] | undefined {
  return JSON.parse(sessionStorage.getItem(`${kind} ${address}`) ?? "null") ?? undefined;
}

/** If there is no room this throws, and leaves no older value behind. */
export function keep<Kind extends keyof Kept>(kind: Kind, address: string, value: Kept[Kind] | undefined) {
  sessionStorage.removeItem(`${kind} ${address}`);
  if (value) sessionStorage.setItem(`${kind} ${address}`, JSON.stringify(value, withoutLargeFiles));
}
