import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const NEAR_THE_END_PX = 40;

interface Props {
  /** A new value jumps to the end, wherever the reader was. */
  jumpOn: unknown;
  children: ComponentChildren;
}

/** Keeps the end of growing content in view, until the reader scrolls up. */
export function FollowingScroller({ jumpOn, children }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  const lastTop = useRef(0);

  useLayoutEffect(() => {
    const element = scroller.current as HTMLDivElement;
    follows.current = true;
    const observer = new ResizeObserver(() => follows.current && element.scrollTo(0, element.scrollHeight));
    observer.observe(element.firstElementChild as Element);
    return () => observer.disconnect();
  }, [jumpOn]);

  function onScroll() {
    const { scrollTop, scrollHeight, clientHeight } = scroller.current as HTMLDivElement;
    if (scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX) follows.current = true;
    else if (scrollTop < lastTop.current) follows.current = false;
    lastTop.current = scrollTop;
  }

  return (
    <div class="scroller" ref={scroller} onScroll={onScroll} tabIndex={0} role="region" aria-label="Conversation">
      <div class="column">{children}</div>
    </div>
  );
}
