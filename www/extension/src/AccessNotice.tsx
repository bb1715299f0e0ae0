import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { hasAccess, onAccessChanged, requestAccess } from "./access";
import { attempt } from "./panel-state";

const changes = signal(0);
onAccessChanged(() => changes.value++);

/** While the extension lacks access to this address's host, says so and offers to ask for it. */
export function AccessNotice({ address }: { address: string }) {
  const [allowed, setAllowed] = useState(true);
  useEffect(() => void hasAccess(address).then(setAllowed), [address, changes.value]);
  if (allowed) return null;
  return (
    <div class="notice caution stack">
      <p>The extension has no access to {new URL(address).hostname}.</p>
      <button onClick={() => attempt("Access was not granted", () => requestAccess([address]))}>Allow access</button>
    </div>
  );
}
