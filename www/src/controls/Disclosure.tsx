import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface Props {
  summary: ComponentChildren;
  children: ComponentChildren;
}

/** Its children are mounted only while it is open, so they may fetch or be large. */
export function Disclosure({ summary, children }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <details class="disclosure" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class="row">{summary}</summary>
      {open && <div class="stack">{children}</div>}
    </details>
  );
}
