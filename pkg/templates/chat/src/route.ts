import { useEffect, useEffectEvent } from "react";

const pathOf = (contextId: string | undefined) => (contextId ? `/c/${encodeURIComponent(contextId)}` : "/");
const inAddress = () => decodeURIComponent(/^\/c\/([^/]+)/.exec(location.pathname)?.[1] ?? "") || undefined;

/** Keeps the open conversation in the address, for reloads and the back button. Gives a function that opens another. */
export function useRoute(current: string | undefined, open: (contextId: string | undefined) => void) {
  const follow = useEffectEvent(() => open(inAddress()));
  useEffect(() => {
    const listener = () => follow();
    listener();
    addEventListener("popstate", listener);
    return () => removeEventListener("popstate", listener);
  }, []);
  // The agent names a new conversation in its first answer.
  useEffect(() => void (current && history.replaceState(null, "", pathOf(current))), [current]);

  return (contextId?: string) => {
    if (contextId !== inAddress()) history.pushState(null, "", pathOf(contextId));
    open(contextId);
  };
}
