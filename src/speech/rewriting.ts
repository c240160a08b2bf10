import { readAt } from './english/read.ts';
import { loadNumberReader } from './local-numbers.ts';
import { findRespellings, type Reading } from './respellings.ts';
import type { Voice } from './voice.ts';

/**
 * Gives a speech service the agent's respellings and, if the language is known, its numbers, prices and
 * dates as words. The word cues still count the text as written.
 */
export async function withRewriting(voice: Voice, language?: string): Promise<Voice> {
  const readNumbers = await numberReaderFor(language);
  return {
    async *speak(written, signal, style = {}) {
      const respellings = findRespellings(written, style);
      const numbers = readNumbers(written).filter(({ from, to }) =>
        respellings.every((other) => other.to <= from || other.from >= to),
      );
      const { said, toWritten } = rewrite(
        written,
        [...respellings, ...numbers].sort((a, b) => a.from - b.from),
      );
      for await (const chunk of voice.speak(said, signal)) {
        yield { ...chunk, words: chunk.words.map(({ end, at }) => ({ end: toWritten(end), at })) };
      }
    },
  };
}

async function numberReaderFor(language?: string): Promise<(text: string) => Reading[]> {
  if (!language) return () => [];
  const locale = new Intl.Locale(language).maximize();
  return locale.language === 'en'
    ? (text) => inEnglish(text, locale.region ?? 'US')
    : loadNumberReader(locale);
}

/** What stands between two spaces is rewritten whole or not at all, and never on a guess. */
function inEnglish(text: string, region: string): Reading[] {
  const runs: (Reading & { certainty: string })[][] = [[]];
  for (let from = 0; from < text.length; ) {
    const { said, end: to, certainty } = readAt(text, from, region);
    if (/\s/.test(text[from] ?? '')) runs.push([]);
    else if (/\p{L}/u.test(said)) runs.at(-1)?.push({ from, to, certainty, said: withCapitalLetters(said) });
    from = to;
  }
  const has = (run: { certainty: string }[], kind: string) => run.some(({ certainty }) => certainty === kind);
  return runs.filter((run) => has(run, 'settled') && !has(run, 'guess')).flat();
}

function withCapitalLetters(said: string): string {
  return said.replace(/\b([a-z])\. ?/g, (_, letter) => `${letter.toUpperCase()} `);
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
