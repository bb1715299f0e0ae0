import DOMPurify from "dompurify";
import { Marked } from "marked";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { NEW_TAB, SAFE_LINK } from "./links";

const markdown = new Marked({
  // With no HTML tokens, tags are escaped like any other text.
  tokenizer: { html: () => undefined, tag: () => undefined },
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
  return <div ref={block} />;
}

/** Drawn block by block, so that a new chunk leaves earlier text, and a selection in it, alone. */
export function Markdown({ text }: { text: string }) {
  const blocks = useMemo(
    () => markdown.lexer(text).map((token) => markdown.parser([token])).filter(Boolean),
    [text],
  );
  return (
    <div class="markdown">
      {blocks.map((html, index) => (
        <Block key={index} html={html} />
      ))}
    </div>
  );
}
