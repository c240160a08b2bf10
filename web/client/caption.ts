/** Phrases share a caption up to this many characters, which is about three short lines. */
const PAGE_LENGTH = 90;

export interface Phrase {
  reply: number;
  phrase: number;
  text: string;
  voiced: boolean;
}

export type Caption =
  | { speaker: 'user'; text: string }
  | {
      speaker: 'presenter';
      reply: number;
      phrase?: number;
      text: string;
      /** Characters of `text` that have been voiced; all of them if it has no sound. */
      spoken: number;
      voiced: boolean;
      /** The reply as it was written. Phrases come without their markup. */
      markdown?: true;
    };

const join = (phrases: Phrase[]) => phrases.map(({ text }) => text).join(' ');

/** With no voice to set the pace, the reply stays whole, to be read at leisure. */
export function writtenCaption(phrases: Phrase[], reply: number): Caption & { speaker: 'presenter' } {
  const text = join(phrases.filter((phrase) => phrase.reply === reply));
  return { speaker: 'presenter', reply, text, spoken: text.length, voiced: false };
}

/** The page of the reply that holds the phrase being voiced. `shown` itself if nothing has changed. */
export function voicedCaption(
  phrases: Phrase[],
  at: { reply: number; phrase: number; characters: number | undefined },
  shown: Caption | undefined,
): Caption | undefined {
  const isCurrent = ({ phrase }: Phrase) => phrase === at.phrase;
  const page = paginate(phrases.filter(({ reply }) => reply === at.reply)).find((p) => p.some(isCurrent));
  if (!page) return shown;
  const before = page.slice(0, page.findIndex(isCurrent));
  const start = before.reduce((length, { text }) => length + text.length + 1, 0);
  const same = shown?.speaker === 'presenter' && shown.reply === at.reply && shown.phrase === at.phrase;
  const spoken = Math.max(start + (at.characters ?? 0), same ? shown.spoken : 0);
  const text = join(page);
  if (same && shown.spoken === spoken && shown.text === text) return shown;
  return { speaker: 'presenter', reply: at.reply, phrase: at.phrase, text, spoken, voiced: true };
}

function paginate(phrases: Phrase[]): Phrase[][] {
  const pages: Phrase[][] = [];
  for (const phrase of phrases) {
    const page = pages.at(-1);
    if (page && join([...page, phrase]).length <= PAGE_LENGTH) page.push(phrase);
    else pages.push([phrase]);
  }
  return pages;
}

/** What a hushed reply leaves on the screen: only the words that were said. */
export function cutCaption(caption: Caption | undefined, reply: number): Caption | undefined {
  if (caption?.speaker !== 'presenter' || caption.reply !== reply) return caption;
  if (caption.spoken >= caption.text.length) return caption;
  const said = caption.text.slice(0, caption.spoken).trimEnd();
  return said ? { ...caption, text: `${said}…`, spoken: said.length + 1 } : undefined;
}
