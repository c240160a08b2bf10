import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Caption } from '../client/caption.ts';
import { isClosed, type View } from '../client/view.ts';
import type { Props } from './hooks.ts';
import { Icon } from './icon.tsx';
import { linksIn, plainText } from './markdown.tsx';

/** Past this many characters a caption is set smaller, to fit the same space. */
const LONG_CAPTION = 100;
const MAX_SUGGESTIONS = 4;

const MAX_LINKS = 2;

/** The visitor has said nothing yet. */
const isAtRest = ({ transcript, caption, hearing }: View) =>
  !hearing && caption?.speaker !== 'user' && transcript.every(({ kind }) => kind === 'reply');

/** A greeting is in the transcript before it can be voiced. */
function captionOf({ hearing, caption, transcript: [first] }: View): Caption | undefined {
  if (hearing) return { speaker: 'user', text: hearing };
  if (caption?.speaker === 'presenter' && caption.markdown) return unvoiced(caption);
  return caption ?? (first?.kind === 'reply' ? unvoiced(first) : undefined);
}

function unvoiced(written: { reply: number; text: string }): Caption {
  const text = plainText(written.text);
  return { speaker: 'presenter', reply: written.reply, text, spoken: text.length, voiced: false };
}

export function Captions({ view, name, hidden }: { view: View; name: string; hidden: boolean }) {
  const box = useRef<HTMLDivElement>(null);
  const unspoken = useRef<HTMLSpanElement>(null);
  const caption = useMemo(() => captionOf(view), [view.hearing, view.caption, view.transcript[0]]);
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

/** The addresses in the last reply, which the voice leaves out. */
export function ReplyLinks({ view: { transcript } }: { view: View }) {
  const links = useMemo(() => {
    const turn = transcript.slice(transcript.findLastIndex(({ kind }) => kind === 'user') + 1);
    return linksIn(turn.flatMap((entry) => (entry.kind === 'reply' ? entry.text : [])).join('\n\n'));
  }, [transcript]);
  if (links.length === 0) return null;
  return (
    <ul class="suggestions" aria-label="Links">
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
