import type { Caption } from '../client/caption.ts';
import type { Entry } from '../client/transcript.ts';
import type { View } from '../client/view.ts';
import type { Props } from './hooks.ts';
import { Icon } from './icon.tsx';

const LONG_CAPTION = 140;
const MAX_SUGGESTIONS = 4;

type Spoken = Extract<Caption, { speaker: 'presenter' }>;

export const CAPTION = { role: 'group', 'aria-label': 'Caption' } as const;

/** Such a reply is set as ordinary text, and not as a headline. */
export const isLong = (text: string) => text.length > LONG_CAPTION || text.trim().includes('\n');

const lettersOf = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '');

/** The presenter's caption, unless the entries already show its words. Some lines are never logged. */
export function liveCaption({ caption, endedReply, phase }: View, entries: Entry[]): Spoken | undefined {
  if (caption?.speaker !== 'presenter') return undefined;
  const last = entries.at(-1);
  if (last?.kind === 'person_text' || (last?.kind === 'person' && last.change !== 'requested'))
    return undefined;
  const written = entries.findLast((entry) => entry.kind === 'reply');
  if (!written) return caption;
  const isSameReply = written.reply === caption.reply;
  if (isSameReply && caption.reply <= endedReply) return undefined;
  // A greeting, or the rest of a reply after a break, is written first and then said as a line of its own.
  const isRepeat =
    (isSameReply || phase === 'idle') && lettersOf(written.text).includes(lettersOf(caption.text));
  return isRepeat ? undefined : caption;
}

export function LiveCaption({ caption: { text, spoken } }: { caption: Spoken }) {
  return (
    <div class="caption" data-long={isLong(text)} {...CAPTION}>
      <p dir="auto">
        {text.slice(0, spoken)}
        <span class="unspoken">{text.slice(spoken)}</span>
      </p>
    </div>
  );
}

export function Suggestions({ client, view }: Props) {
  const suggestions = view.session?.suggestions.slice(0, MAX_SUGGESTIONS) ?? [];
  if (suggestions.length === 0) return null;
  return (
    <ul class="suggestions" aria-label="Suggestions">
      {suggestions.map((text) => (
        <li key={text}>
          <button type="button" class="pill" onClick={() => client.send(text)}>
            <Icon name="prompt" />
            {text}
          </button>
        </li>
      ))}
    </ul>
  );
}
