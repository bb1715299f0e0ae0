import { computed, signal } from "@preact/signals";
import { MESSAGE_FIELD } from "../chat/Composer";

export type Pane = "Chat" | "Agent" | "Tasks" | "Wire";

const wideScreen = matchMedia("(min-width: 900px)");

/** On a wide screen the chat stands beside the other panes. On a narrow one it is a tab among them. */
export const isWide = signal(wideScreen.matches);
wideScreen.addEventListener("change", ({ matches }) => (isWide.value = matches));

export const chosenPane = signal<Pane>("Chat");
export const shownPane = computed(() => (isWide.value && chosenPane.value === "Chat" ? "Agent" : chosenPane.value));

export const draft = { text: signal(""), files: signal<File[]>([]) };

export function goToChat() {
  if (!isWide.value) chosenPane.value = "Chat";
  requestAnimationFrame(() => document.getElementById(MESSAGE_FIELD)?.focus());
}
