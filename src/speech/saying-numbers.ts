import { loadNumberReader } from './local-numbers.ts';
import type { Reading } from './respellings.ts';
import { readAt } from './spoken-words.ts';
import type { Voice } from './voice.ts';

/** Gives a voice its numbers, prices and dates as words. Its word cues still count the text as written. */
export async function sayingNumbers(voice: Voice, language: string): Promise<Voice> {
  const locale = new Intl.Locale(language).maximize();
  const read =
    locale.language === 'en' ? (text: string) => inEnglish(text, locale) : await loadNumberReader(locale);
  return {
    async *speak(written, signal) {
      const { said, toWritten } = rewrite(written, read(written));
      for await (const chunk of voice.speak(said, signal)) {
        yield { ...chunk, words: chunk.words.map(({ end, at }) => ({ end: toWritten(end), at })) };
      }
    },
  };
}

function inEnglish(text: string, { region }: Intl.Locale): Reading[] {
  const readings: Reading[] = [];
  for (let from = 0; from < text.length; ) {
    const { said, end: to } = readAt(text, from);
    const written = text.slice(from, to);
    // Only in America does the month come first.
    const isAmbiguous = region !== 'US' && /^\d+\/\d+\/\d+$/.test(written);
    const joinsNumbers = /^[-–:/]/.test(written) && /[a-z]/.test(said);
    const isCode = /\p{L}/u.test(text[from - 1] ?? '');
    if ((/\d/.test(written) && !isAmbiguous && !isCode) || joinsNumbers) {
      readings.push({
        from,
        to,
        said: said.replace(/\b([a-z])\. ?/g, (_, letter) => `${letter.toUpperCase()} `),
      });
    }
    from = to;
  }
  return readings;
}

function rewrite(written: string, readings: Reading[]): { said: string; toWritten(end: number): number } {
  /** From each of these places in what is said, both texts run alike, or else the written one waits. */
  const stretches = [{ said: 0, written: 0, isAlike: true }];
  let said = '';
  let done = 0;
  for (const { from, to, said: words } of readings) {
    said += written.slice(done, from);
    stretches.push({ said: said.length, written: from, isAlike: false });
    if (/[\p{L}\p{N}]$/u.test(said)) said += ' ';
    said += words
      .replace(/\s+(,?)/g, '$1 ')
      .replace(/ +/g, ' ')
      .trim();
    stretches.push({ said: said.length, written: to, isAlike: true });
    if (/^\p{L}/u.test(written.slice(to))) {
      said += ' ';
      stretches.push({ said: said.length, written: to, isAlike: true });
    }
    done = to;
  }
  return {
    said: said + written.slice(done),
    toWritten(end) {
      const stretch = stretches.findLast((one) => one.said <= end);
      return stretch ? stretch.written + (stretch.isAlike ? end - stretch.said : 0) : 0;
    },
  };
}
