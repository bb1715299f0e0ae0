// What is typed and not sent. It stays with its conversation, and outlasts the panel.
import { signal, type Signal } from "@preact/signals";

const PREFIX = "draft ";
const drafts = new Map<string, Signal<string>>();

function store(key: string, text: string) {
  try {
    if (text) localStorage.setItem(PREFIX + key, text);
    else localStorage.removeItem(PREFIX + key);
  } catch {
    // A draft of megabytes lasts only as long as the panel. An older one must not come back in its place.
    localStorage.removeItem(PREFIX + key);
  }
}

/** `key` is a conversation's id, or an agent's address for a new conversation with it. */
export function draftFor(key: string): Signal<string> {
  const known = drafts.get(key);
  if (known) return known;
  const draft = signal(localStorage.getItem(PREFIX + key) ?? "");
  draft.subscribe((text) => store(key, text));
  drafts.set(key, draft);
  return draft;
}

export function keepDraftsOnlyFor(keys: string[]) {
  const stored = Object.keys(localStorage).flatMap((name) => (name.startsWith(PREFIX) ? name.slice(PREFIX.length) : []));
  for (const key of stored) if (!keys.includes(key)) draftFor(key).value = "";
}

// Each browser window has a panel of its own.
addEventListener("storage", ({ key }) => {
  if (!key?.startsWith(PREFIX)) return;
  const draft = drafts.get(key.slice(PREFIX.length));
  if (draft) draft.value = localStorage.getItem(key) ?? "";
});
