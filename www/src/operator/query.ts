// The agent, the filter and the open task are in the page's query, so that links, Back and a reload all work.
import { signal } from "@preact/signals";

type Query = Record<string, string | undefined>;

const read = (): Query => Object.fromEntries(new URLSearchParams(location.search));

export const query = signal(read());
addEventListener("popstate", () => (query.value = read()));

/** The page's address with these parameters replaced. An empty one is left out. */
export function hrefWith(changes: Query): string {
  const kept = Object.entries({ ...query.value, ...changes }).filter(([, value]) => value);
  return `?${new URLSearchParams(kept as [string, string][])}`;
}

export function go(changes: Query) {
  const href = hrefWith(changes);
  if (href !== location.search) history.pushState(null, "", href);
  query.value = read();
}
