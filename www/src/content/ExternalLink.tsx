import type { ComponentChildren } from "preact";
import { NEW_TAB, SAFE_LINK } from "./links";

/** A link that an agent supplied. With an unsafe scheme it is plain text. */
export function ExternalLink({ href, children }: { href: string; children: ComponentChildren }) {
  if (!SAFE_LINK.test(href)) return <span>{children}</span>;
  return (
    <a href={href} title={href} {...NEW_TAB}>
      {children}
    </a>
  );
}
