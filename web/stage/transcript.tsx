import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Entry } from '../client/transcript.ts';
import { Annotation } from './annotation.tsx';
import type { Props } from './hooks.ts';
import { IconButton } from './icon.tsx';
import { Markdown } from './markdown.tsx';
import { gatherSteps, Steps } from './steps.tsx';
import { ToolChip } from './tool-chip.tsx';

/** Within this many pixels of the end, the reader is following along and not looking back. */
const FOLLOWING = 48;

/** The same width as in the style sheet. */
export const drawerCoversStage = () => matchMedia('(width < 1100px)').matches;

export function Transcript({ client, view, name, onClose }: Props & { name: string; onClose(): void }) {
  const log = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => log.current?.focus({ preventScroll: true }), []);
  useLayoutEffect(() => {
    if (following.current) log.current?.scrollTo(0, log.current.scrollHeight);
  }, [view.transcript]);

  const show = (call: string) => {
    client.showResult(call);
    if (drawerCoversStage()) onClose();
  };

  // The view changes with every spoken word, and the list may be long.
  const entries = useMemo(
    () =>
      gatherSteps(view.transcript).map((entry) => (
        <div key={entry.seq} class={`entry-${entry.kind}`}>
          {entry.kind === 'tool' && <ToolChip entry={entry} onShow={() => show(entry.call)} />}
          {entry.kind === 'steps' && <Steps steps={entry.steps} />}
          {entry.kind === 'annotation' && <Annotation {...entry} />}
          {(entry.kind === 'user' || entry.kind === 'reply') && <Said entry={entry} name={name} />}
        </div>
      )),
    [view.transcript, name],
  );

  return (
    <section class="drawer" aria-label="Transcript">
      <div class="drawer-head">
        <h2>Transcript</h2>
        <IconButton icon="close" label="Close" onClick={onClose} />
      </div>
      <div
        class="entries"
        ref={log}
        role="log"
        aria-label="Messages"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard can scroll only what it can reach
        tabIndex={0}
        onScroll={({ currentTarget: list }) => {
          following.current = list.scrollHeight - list.scrollTop - list.clientHeight < FOLLOWING;
        }}
      >
        {view.transcript.length === 0 && <p class="hint">What you and {name} say will appear here.</p>}
        {entries}
      </div>
    </section>
  );
}

function Said({ entry, name }: { entry: Extract<Entry, { text: string }>; name: string }) {
  if (entry.kind === 'user') {
    return (
      <>
        <p class="unseen">You</p>
        <p class="text" dir="auto">
          {entry.text.trim()}
        </p>
      </>
    );
  }
  return (
    <>
      <p class="hint">{name}</p>
      <Markdown text={entry.text} />
      {entry.interrupted && <p class="hint">… interrupted</p>}
    </>
  );
}
