import DOMPurify from "dompurify";
import { Marked } from "marked";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { NEW_TAB, SAFE_LINK } from "./links";
import { sectionsOf } from "./markdown-sections";

const markdown = new Marked({
  tokenizer: {
    // With no HTML tokens, tags are escaped like any other text.
    html: () => undefined,
    tag: () => undefined,
    // One tilde is a range or "about". `false` leaves two to the usual rule.
    del: (source) => (source.startsWith("~~") ? false : undefined),
  },
  renderer: {
    checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
    // Fetching an image would tell its host that the text was read.
    image(image) {
      const label = `Image: ${image.text || image.href}`;
      const tokens = [{ type: "text", raw: label, text: label }];
      return this.link({ ...image, type: "link", tokens });
    },
  },
});

const ALLOWED = {
  ALLOWED_TAGS:
    "a blockquote br code del em h1 h2 h3 h4 h5 h6 hr li ol p pre strong table tbody td th thead tr ul".split(" "),
  ALLOWED_ATTR: ["href", "align", "start"],
  ADD_URI_SAFE_ATTR: ["align", "start"],
  ALLOWED_URI_REGEXP: SAFE_LINK,
  ALLOW_ARIA_ATTR: false,
  ALLOW_DATA_ATTR: false,
};

/** A table with this many rows is laid out only while it is in view. */
const MANY_ROWS = 150;

function Block({ html }: { html: string }) {
  const block = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const safe = DOMPurify.sanitize(html, { ...ALLOWED, RETURN_DOM_FRAGMENT: true });
    if (!safe) return;
    for (const link of safe.querySelectorAll<HTMLAnchorElement>("a[href]")) {
      Object.assign(link, NEW_TAB, { title: link.href });
    }
    block.current?.replaceChildren(safe);
  }, [html]);
  // Code and tables scroll sideways, which the keyboard must be able to do.
  const tabIndex = /<(pre|table)>/.test(html) ? 0 : undefined;
  return <div ref={block} tabIndex={tabIndex} class={html.split("<tr>").length > MANY_ROWS ? "many-rows" : undefined} />;
}

/** Drawn block by block, so that a new chunk leaves earlier text, and a selection in it, alone. */
function Section({ source }: { source: string }) {
  return useMemo(
    () =>
      markdown
        .lexer(source)
        .map((token) => markdown.parser([token]))
        .filter(Boolean)
        .map((html, index) => <Block key={index} html={html} />),
    [source],
  );
}

/** A new chunk costs only the last section, and a long text that comes at once is drawn one section at a time. */
export function Markdown({ text }: { text: string }) {
  const sections = useMemo(() => sectionsOf(text), [text]);
  const [drawn, setDrawn] = useState(1);
  const isBehind = drawn < sections.length;
  useEffect(() => {
    if (isBehind) setDrawn(drawn + 1);
  }, [drawn, isBehind]);
  return (
    <div class="markdown" aria-busy={isBehind}>
      {sections.slice(0, drawn).map((source, index) => (
        <Section key={index} source={source} />
      ))}
    </div>
  );
}
