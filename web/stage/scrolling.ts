import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

/** Within this many pixels of the latest words, the reader is following along and not looking back. */
const NEAR = 48;
/** Room above a long reply, for the words that led to it. */
const LEAD_IN = 24;

/** Calls back when a box is scrolled, and when it or its content changes size. */
function useBox(
  box: RefObject<HTMLElement | null>,
  listener: (box: HTMLElement, isScroll: boolean) => void,
): void {
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const sizes = new ResizeObserver(() => listener(element, false));
    for (const part of [element, ...element.children]) sizes.observe(part);
    element.onscroll = () => listener(element, true);
    return () => sizes.disconnect();
  }, []);
}

/**
 * Keeps the end of a list in view, or the start of its `.latest` if that is too long to see whole. It lets go
 * when the reader scrolls back, until `turn` changes.
 */
export function useFollowing(box: RefObject<HTMLElement | null>, turn: unknown): void {
  const state = useRef({ isFollowing: true, top: 0, size: '' }).current;
  const follow = (list: HTMLElement, isScroll: boolean) => {
    const latest = list.querySelector<HTMLElement>('.latest');
    const target = Math.min(list.scrollHeight - list.clientHeight, (latest?.offsetTop ?? Infinity) - LEAD_IN);
    // A browser also scrolls by itself when something changes size.
    const size = `${list.scrollHeight} ${list.clientHeight}`;
    if (isScroll && size === state.size) {
      state.isFollowing =
        list.scrollTop >= target - NEAR || (state.isFollowing && list.scrollTop >= state.top);
    } else if (state.isFollowing && list.scrollTop < target) list.scrollTop = target;
    state.top = list.scrollTop;
    state.size = size;
  };
  useBox(box, follow);
  useLayoutEffect(() => {
    state.isFollowing = true;
    if (box.current) follow(box.current, false);
  }, [turn]);
}

export function useHasMoreBelow(box: RefObject<HTMLElement | null>): boolean {
  const [hasMore, setHasMore] = useState(false);
  useBox(box, ({ scrollHeight, scrollTop, clientHeight }) =>
    setHasMore(scrollHeight - scrollTop - clientHeight > 8),
  );
  return hasMore;
}
