export interface PageText {
  title: string;
  text: string;
  /** The hosts of visible frames whose text could not be read. */
  unread: string[];
}

/**
 * The text that a page shows, with that of its shadow roots and of frames of its own origin.
 * It runs inside the page, so it may use nothing else from this file.
 */
export function readPageText(): PageText {
  const FRAMES = "iframe, frame, object, embed";
  const unread = new Set<string>();

  /** Firefox and Chrome each have their own way to a closed root. */
  function shadowOf(element: Element & { openOrClosedShadowRoot?: ShadowRoot | null }) {
    // The controls of videos and fields are the browser's own shadow roots.
    if (element.matches("video, audio, input, textarea, select, details") || !("innerText" in element)) return null;
    return chrome.dom ? chrome.dom.openOrClosedShadowRoot(element as HTMLElement) : element.openOrClosedShadowRoot;
  }

  /** `innerText` is right for every element but these: it stops at a frame, a shadow root or a slot. */
  const opaque = new Set<Element>();
  function inside(root: Document | ShadowRoot, nodes: Iterable<Node>, parent: Element): string {
    for (const element of root.querySelectorAll("*")) {
      if (!element.matches(`${FRAMES}, slot`) && !shadowOf(element)) continue;
      for (let at: Element | null = element; at && !opaque.has(at); at = at.parentElement) opaque.add(at);
    }
    return joined(nodes, parent);
  }

  function joined(nodes: Iterable<Node>, parent: Element): string {
    const { visibility, whiteSpace } = getComputedStyle(parent);
    const loose = (text: string) => (whiteSpace.startsWith("pre") ? text : text.replace(/\s+/g, " "));
    let whole = "";
    for (const node of nodes) {
      if (node.nodeType === Node.ELEMENT_NODE) whole += ofElement(node as HTMLElement);
      else if (node.nodeType === Node.TEXT_NODE && visibility === "visible") whole += loose(node.textContent ?? "");
    }
    return whole;
  }

  function ofElement(element: HTMLElement): string {
    const { display } = getComputedStyle(element);
    if (display !== "contents" && !element.checkVisibility()) return "";
    if (element.matches("br")) return "\n";
    if (element.matches(FRAMES)) return `\n${ofFrame(element as HTMLIFrameElement)}\n`;
    const text = contentOf(element);
    if (display === "table-cell") return `${text}\t`;
    return /^(inline|contents)/.test(display) ? text : `\n${text}\n`;
  }

  function contentOf(element: HTMLElement): string {
    const shadow = shadowOf(element);
    if (shadow) return inside(shadow, shadow.childNodes, element);
    const slotted = element.matches("slot") ? (element as HTMLSlotElement).assignedNodes() : [];
    if (slotted.length > 0) return joined(slotted, element);
    if (element.matches("details:not([open])")) return joined(element.querySelectorAll(":scope > summary"), element);
    return opaque.has(element) || !("innerText" in element) ? joined(element.childNodes, element) : element.innerText;
  }

  function ofFrame(frame: HTMLIFrameElement): string {
    // Trackers and helpers are a pixel large at most.
    if (frame.offsetWidth <= 1 || frame.offsetHeight <= 1 || getComputedStyle(frame).visibility !== "visible") return "";
    if (frame.contentDocument) return ofDocument(frame.contentDocument);
    const source = frame.getAttribute("src") ?? frame.getAttribute("data") ?? "";
    unread.add(URL.parse(source, frame.baseURI)?.host || location.host);
    return "";
  }

  function ofDocument(page: Document): string {
    return inside(page, [page.body ?? page.documentElement], page.documentElement);
  }

  const text = ofDocument(document).replace(/\n(?:[ \t]*\n){2,}/g, "\n\n").trim();
  return { title: document.title, text, unread: [...unread] };
}
