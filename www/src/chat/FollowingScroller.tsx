import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Zoomed pages scroll by fractions of a pixel. */
const SLACK_PX = 2;
const FAR_FROM_THE_END_PX = 120;
const ANSWER = "article:last-of-type > .answer";

interface Props {
  /** A new value jumps to the last turn, wherever the reader was. */
  jumpOn: unknown;
  children: ComponentChildren;
}

const distanceToEnd = ({ scrollHeight, scrollTop, clientHeight }: Element) => scrollHeight - scrollTop - clientHeight;

/**
 * Follows a growing answer until its start reaches the top, so that it is read from its beginning.
 * A reader who goes to the end follows the end, and one who scrolls anywhere else is left there.
 */
export function FollowingScroller({ jumpOn, children }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const follows = useRef<"start" | "end" | "nothing">("start");
  /** Where this component or the reader last left it. */
  const lastTop = useRef(0);
  const [isFarFromEnd, setFarFromEnd] = useState(false);

  function remember(element: HTMLElement) {
    lastTop.current = element.scrollTop;
    // The browser's own corrections for content that changes above the view would pass for the reader's moves.
    element.style.overflowAnchor = follows.current === "nothing" ? "auto" : "none";
    setFarFromEnd(distanceToEnd(element) > FAR_FROM_THE_END_PX);
  }

  function noticeReader(element: HTMLElement) {
    const moved = element.scrollTop - lastTop.current;
    const isAtEnd = distanceToEnd(element) < SLACK_PX;
    // Content that shrinks moves the view up too, but leaves it at the end.
    if (moved > 0 && isAtEnd) follows.current = "end";
    else if (!isAtEnd && (moved < 0 || (moved > 0 && follows.current === "start"))) follows.current = "nothing";
    remember(element);
  }

  function follow(element: HTMLElement) {
    const answer = follows.current === "start" && element.querySelector<HTMLElement>(ANSWER);
    if (follows.current !== "nothing") element.scrollTo(0, answer ? answer.offsetTop : element.scrollHeight);
    remember(element);
  }

  function goToEnd() {
    const element = scroller.current as HTMLDivElement;
    follows.current = "end";
    follow(element);
    element.focus();
  }

  useLayoutEffect(() => {
    const element = scroller.current as HTMLDivElement;
    follows.current = "start";
    follow(element);
    const observer = new ResizeObserver(() => {
      // A hidden tab has no size, and the scroll event of a move may not have come yet.
      if (element.clientHeight === 0) return;
      noticeReader(element);
      follow(element);
    });
    for (const box of [element, element.firstElementChild as Element]) observer.observe(box);
    return () => observer.disconnect();
  }, [jumpOn]);

  return (
    <div class="scroller-frame">
      <div
        class="scroller"
        ref={scroller}
        onScroll={(event) => noticeReader(event.currentTarget)}
        tabIndex={0}
        role="region"
        aria-label="Conversation"
      >
        <div class="column">{children}</div>
      </div>
      <button class="to-end" hidden={!isFarFromEnd} onClick={goToEnd}>
        Go to the end
      </button>
    </div>
  );
}
