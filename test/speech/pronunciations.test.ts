import fc from 'fast-check';
import { expect, it } from 'vitest';
import { collect } from '../../src/base/flow.ts';
import { toPhonemes as forKokoro } from '../../src/providers/speech/kokoro/phonemes.ts';
import { pronounceRespelt } from '../../src/providers/speech/phonetic/respelt.ts';
import { toPhonemes as forPiper } from '../../src/providers/speech/piper/phonemes.ts';
import { Recordings } from '../../src/speech/recordings.ts';
import { spokenWords } from '../../src/speech/spoken-words.ts';
import type { Voice } from '../../src/speech/voice.ts';

const never = new AbortController().signal;
const pronunciations = { Okonjo: 'oh-KON-joh' };

it('a respelling is one word with its stress, and the caption keeps the written one', () => {
  const words = spokenWords("Dr. Okonjo, or OKONJO's", { pronunciations });
  expect(forPiper(words)).toEqual(['dˈɒktəɹ', 'əʊkˈɒndʒəʊ', ',', 'ɔːɹ', 'əʊkˈɒndʒəʊz']);
  expect(forKokoro(words)[1]).toBe('oʊkˈɑːndʒoʊ');
  expect(words.map(({ end }) => end)).toEqual([3, 10, 11, 14, 23]);
});

it.each([
  ['shiv-AWN', 'SH IH0 V AO1 N'],
  ['KEEN-wah', 'K IY1 N W AA0'],
  ['NEEV', 'N IY1 V'],
  ['SUR-shuh', 'S ER1 SH AH0'],
  ['kor-TAH-doh', 'K AO0 R T AA1 D OW0'],
  ['NYOH-kee', 'N Y OW1 K IY0'],
  ['ah-sigh-EE', 'AA0 S AY0 IY1'],
  ['KY-ro', 'K AY1 R OW0'],
  ['LES-ter', 'L EH1 S T ER0'],
  ['KEL-lee', 'K EH1 L IY0'],
  ['KATE-lin', 'K EY1 T L IH0 N'],
  ['MAS-uh-CHOO-sits', 'M AE2 S AH0 CH UW1 S IH0 T S'],
  ['yes-ter', 'Y EH1 S T ER0'],
])('%s', (respelling, sounds) => expect(pronounceRespelt(respelling).join(' ')).toBe(sounds));

it.each([
  [{ SQL: 'sequel' }, 'SQL, MySQL, sql', 'sequel , my s. q. l. , sql'],
  [{ US: 'U-S' }, 'us in the US', 'us in the u s'],
  [{ Reading: 'RED-ing', reading: 'reading' }, 'reading in Reading', 'reading in RED-ing'],
  [{ Ng: 'ING', 'Ng Wei': 'ung WAY' }, 'Ng Wei, Ng', 'ung WAY , ING'],
  [{ May: 'MY' }, '5 May', 'five MY'],
  [{ 'C++': 'see plus plus', 'a.b': 'no' }, 'C++ axb', 'see plus plus axb'],
  [pronunciations, 'okonjo@clinic.com', 'oh-KON-joh at clinic dot com'],
])('%j in %j', (pronunciations, text, said) => {
  const words = spokenWords(text, { pronunciations });
  expect(words.map(({ text }) => text).join(' ')).toBe(said);
});

it('any respelling gives only symbols that the voices know', () => {
  const respelling = fc.oneof(fc.stringMatching(/^[a-zA-Zə]{1,6}(-[a-zA-Zə]{1,6}){0,3}$/), fc.string());
  const property = fc.property(respelling, (Okonjo) => {
    const sounds = forPiper(spokenWords("Okonjo's", { pronunciations: { Okonjo } })).join(' ');
    expect(sounds).toMatch(/^[abdefhijklmnprstuvwzɐɑɒɔəɛɜɡɪŋɹʃʊʌʒðθˈˌː ,.;:?!]*$/);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it('agents share a recorded line only if they would say it alike', async () => {
  const asked: string[] = [];
  const voice: Voice = {
    async *speak(text, _, style) {
      asked.push(`${text} ${style?.pronunciations?.Okonjo}`);
      yield { samples: new Int16Array(1), sampleRate: 1, visemes: [], words: [] };
    },
  };
  const shared = new Recordings(voice);
  await shared.inStyle({}).record(['Wait.', 'Okonjo.'], never);
  for (const line of ['Wait.', 'Okonjo.'])
    await collect(shared.inStyle({ pronunciations }).speak(line, never));
  expect(asked).toEqual(['Wait. undefined', 'Okonjo. undefined', 'Okonjo. oh-KON-joh']);
});
