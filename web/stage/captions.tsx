import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Caption } from '../client/caption.ts';
import { isClosed, type View } from '../client/view.ts';
import { Unverified } from './annotation.tsx';
import type { Props } from './hooks.ts';
import { Icon } from './icon.tsx';
import { linksIn, plainText } from './markdown.tsx';
import { useTokens } from './markdown-tokens.ts';

/** Past this many characters a caption is set smaller, to fit the same space. */
const LONG_CAPTION = 100;
const MAX_SUGGESTIONS = 4;

const MAX_LINKS = 2;

/** The visitor has said nothing yet. */
const isAtRest = ({ transcript, caption, hearing }: View) =>
  !hearing && caption?.speaker !== 'user' && transcript.every(({ kind }) => kind === 'reply');

function useCaption({ hearing, caption, transcript: [first] }: View): Caption | undefined {
  // A greeting is in the transcript before it can be voiced.
  const greeting = !caption && first?.kind === 'reply' ? first : undefined;
  const written = caption?.speaker === 'presenter' && caption.markdown ? caption : greeting;
  const text = plainText(useTokens(written?.text ?? ''));
  if (hearing) return { speaker: 'user', text: hearing };
  return written
    ? { speaker: 'presenter', reply: written.reply, text, spoken: text.length, voiced: false }
    : caption;
}

export function Captions({ view, name, hidden }: { view: View; name: string; hidden: boolean }) {
  const box = useRef<HTMLDivElement>(null);
  const unspoken = useRef<HTMLSpanElement>(null);
  const caption = useCaption(view);
  const written = caption?.speaker === 'presenter' && !caption.voiced;
  // A reply that has no sound would be lost altogether without its caption.
  const shown = hidden && !written ? undefined : caption;

  useLayoutEffect(() => {
    if (!box.current) return;
    const line = unspoken.current?.offsetTop ?? (view.hearing ? box.current.scrollHeight : 0);
    box.current.scrollTop = written ? 0 : line - box.current.clientHeight / 2;
  }, [written ? caption.reply : shown?.text, shown?.speaker === 'presenter' && !written && shown.spoken]);

  if (!caption && isAtRest(view)) {
    return (
      <p class="invitation">
        {view.session && !isClosed(view) && (
          <>
            <span>Hello, I’m {name}.</span> <span>What shall we look at today?</span>
          </>
        )}
      </p>
    );
  }
  return (
    <div class="caption" ref={box} data-long={(shown?.text.length ?? 0) > LONG_CAPTION} {...SCROLLABLE}>
      {shown?.speaker === 'user' && <q dir="auto">{shown.text}</q>}
      {shown?.speaker === 'presenter' && (
        <p dir="auto">
          {shown.text.slice(0, shown.spoken)}
          <span class="unspoken" ref={unspoken}>
            {shown.text.slice(shown.spoken)}
          </span>
        </p>
      )}
    </div>
  );
}

/** A keyboard can scroll only what it can reach. */
const SCROLLABLE = { role: 'group', 'aria-label': 'Caption', tabIndex: 0 } as const;

export function Suggestions({ client, view }: Props) {
  const suggestions = view.session?.suggestions.slice(0, MAX_SUGGESTIONS) ?? [];
  if (!isAtRest(view) || suggestions.length === 0) return null;
  return (
    <ul class="suggestions" aria-label="Suggestions">
      {suggestions.map((text) => (
        <li key={text}>
          <button type="button" onClick={() => client.send(text)}>
            <Icon name="prompt" />
            {text}
          </button>
        </li>
      ))}
    </ul>
  );
}

/** What goes with the last reply: how far to trust it, and the addresses that the voice leaves out. */
export function ReplyNotes({ view: { transcript }, onSources }: { view: View; onSources(): void }) {
  const turn = transcript.slice(transcript.findLastIndex(({ kind }) => kind === 'user') + 1);
  const tokens = useTokens(turn.flatMap((entry) => (entry.kind === 'reply' ? entry.text : [])).join('\n\n'));
  const links = useMemo(() => linksIn(tokens), [tokens]);
  const annotations = turn.filter((entry) => entry.kind === 'annotation');
  const sources = annotations.flatMap(({ sources = [] }) => sources);
  const unverified = annotations.some(({ unverified }) => unverified);
  if (links.length + sources.length === 0 && !unverified) return null;
  return (
    <ul class="suggestions" aria-label="Links and sources">
      {unverified && (
        <li>
          <Unverified />
        </li>
      )}
      {sources.length > 0 && (
        <li>
          <button type="button" onClick={onSources}>
            <Icon name="document" />
            {sources[0]?.document}
            {sources.length > 1 && <span class="hint">and {sources.length - 1} more</span>}
          </button>
        </li>
      )}
      {links.slice(0, MAX_LINKS).map(({ href, host }) => (
        <li key={href}>
          <a href={href} title={href} target="_blank" rel="noopener noreferrer">
            <Icon name="external" />
            {host}
          </a>
        </li>
      ))}
    </ul>
  );
}
