import { computed, signal } from "@preact/signals";
import { MESSAGE_FIELD } from "../../chat/Composer";

export const PANES = ["Chat", "Agent", "Tasks", "Wire"] as const;
export type Pane = (typeof PANES)[number];

const wideScreen = matchMedia("(min-width: 900px)");

/** On a wide screen the chat stands beside the other panes. On a narrow one it is a tab among them. */
export const isWide = signal(wideScreen.matches);
wideScreen.addEventListener("change", ({ matches }) => (isWide.value = matches));

export const chosenPane = signal<Pane>("Chat");
export const shownPane = computed(() => (isWide.value && chosenPane.value === "Chat" ? "Agent" : chosenPane.value));

/** What last had the focus in each pane. */
export const lastFocused = new Map<Pane, HTMLElement>();

/** After the next drawing, since the element may be hidden or missing until then. */
export const focusSoon = (find: () => HTMLElement | null | undefined) => requestAnimationFrame(() => find()?.focus());

export function goToChat() {
  if (!isWide.value) chosenPane.value = "Chat";
  focusSoon(() => document.getElementById(MESSAGE_FIELD));
}

export function goToSignIn() {
  chosenPane.value = "Agent";
  document.querySelector("#sign-in details")?.setAttribute("open", "");
  const find = (selector: string) => document.querySelector<HTMLElement>(`#sign-in ${selector}`);
  focusSoon(() => find("input") ?? find("button") ?? find("summary"));
}
