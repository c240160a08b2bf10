import type { ComponentChildren } from 'preact';
import { useRef } from 'preact/hooks';
import { Icon } from './icon.tsx';
import { useHasMoreBelow } from './scrolling.ts';

/** The only part of a question that scrolls, so that its answers stay in view. It says when some of it is hidden. */
export function QuestionBody({ children }: { children: ComponentChildren }) {
  const box = useRef<HTMLDivElement>(null);
  const hasMore = useHasMoreBelow(box);
  return (
    <div class="question-body">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard can scroll only what it can reach */}
      <div class="question-scroll" ref={box} tabIndex={0}>
        <div>{children}</div>
      </div>
      {hasMore && (
        <button
          type="button"
          class="more-below"
          onClick={() => box.current?.scrollBy(0, 0.7 * box.current.clientHeight)}
        >
          More below
          <Icon name="chevron" />
        </button>
      )}
    </div>
  );
}
