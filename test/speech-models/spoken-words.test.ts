import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toPhonemes } from '../../src/providers/speech/piper/phonemes.ts';
import { spokenWords } from '../../src/speech/spoken-words.ts';

const said = (text: string) =>
  spokenWords(text)
    .map((word) => word.text.toLowerCase())
    .join(' ');
const sounded = (text: string) => toPhonemes(spokenWords(text)).join(' ');

const PIECES = [
  ...'0123456789$€%.,:-/ aAMs°é你🎉\n',
  '1,000',
  '999999999999999999',
  'May ',
  'th',
  'pm',
  'constructor',
];
const awkwardText = fc.array(fc.constantFrom(...PIECES), { maxLength: 30 }).map((pieces) => pieces.join(''));

describe('written text is said as a person says it', () => {
  it.each([
    ['$7.25', 'seven dollars and twenty five cents'],
    ['$1', 'one dollar'],
    ['$0.01', 'one cent'],
    ['$12.00', 'twelve dollars'],
    ['£2.5', 'two pounds and fifty pence'],
    ['$1.5M or €3 billion', 'one point five million dollars or three billion euros'],
    ['-$40', 'minus forty dollars'],
    ['20 USD/month', 'twenty dollars per month'],
    ['12.5%', 'twelve point five percent'],
    ['10-15%', 'ten to fifteen percent'],
    ['5 – 7 days', 'five to seven days'],
    ['9 - 4 = 5', 'nine minus four equals five'],
    ['1,250,000', 'one million two hundred fifty thousand'],
    ['the 21st', 'the twenty first'],
    ['3/4 of them gave 4/5', 'three quarters of them gave four out of five'],
    ['2 + 3 = 5', 'two plus three equals five'],
    ['in 1905, 2005 and 2024', 'in nineteen oh five , two thousand five and twenty twenty four'],
    ['1250 visitors', 'one thousand two hundred fifty visitors'],
    ['the 1980s and the 90s', 'the nineteen eighties and the nineties'],
    ['after 30s', 'after thirty seconds'],
    ['2027-03-09', 'march ninth twenty twenty seven'],
    ['Sept. 3, 1999', 'september third nineteen ninety nine'],
    ['25/12/2026', 'december twenty fifth twenty twenty six'],
    ['4 July', 'the fourth of july'],
    ['3:05 p.m. today', 'three oh five p. m. today'],
    ['9:00-17:30', "nine o'clock to seventeen thirty"],
    ['-5°C', 'minus five degrees celsius'],
    ['1 km at 60 mph', 'one kilometer at sixty miles per hour'],
    ['5 more', 'five more'],
    ['555-867-5309', 'five five five , eight six seven , five three zero nine'],
    ['room 007', 'room zero zero seven'],
    ['v2.10.1', 'version two point ten point one'],
    ['Dr. Lee of Elm St. said', 'doctor lee of elm street said'],
    ['fruit, e.g. figs', 'fruit , for example figs'],
    ['The ROI is NOT in the U.S. yet', 'the r. o. i. is not in the u. s. yet'],
    ['two APIs on GitHub', "two a. p. i.'s on git hub"],
    ['jo@example.com', 'jo at example dot com'],
    ['Well… (maybe)?!', 'well , maybe ?'],
  ])('%s', (text, words) => expect(said(text)).toBe(words));

  it('leaves no digit unsaid, and only ever moves forward through the text', () => {
    fc.assert(
      fc.property(awkwardText, (text) => {
        const ends = spokenWords(text).map(({ end }) => end);
        expect(ends).toEqual(ends.toSorted((a, b) => a - b));
        expect(ends.at(-1) ?? 0).toBeLessThanOrEqual(text.length);
        expect(said(text)).not.toMatch(/\d|undefined/);
      }),
      { seed: 1, numRuns: 1500 },
    );
  });
});

describe('pronunciation', () => {
  it.each([
    ['Here is a fun video.', 'hˈiəɹ ɪz ɐ fˈʌn vˈɪdɪəʊ .'],
    ['the car, the other car', 'ðə kˈɑː , ðɪ ˈʌðə kˈɑː'],
    ['Please record the record', 'plˈiːz ɹɪkˈɔːd ðə ɹˈɛkəd'],
    ['Penguins live', 'pˈɛŋɡwənz lˈɪv'],
    ['a live show', 'ɐ lˈaɪv ʃˈəʊ'],
    ['NASA', 'nˈasə'],
    ['café', 'kəfˈeɪ'],
    ['webhook', 'wˈɛbhˌʊk'],
  ])('%s', (text, phonemes) => expect(sounded(text)).toBe(phonemes));

  it('gives only symbols that the voices know, for any word', () => {
    const words = fc.oneof(
      awkwardText,
      fc.string({ unit: 'grapheme' }),
      fc.stringMatching(/^[a-zA-Z']{1,60}$/),
    );
    fc.assert(
      fc.property(words, (text) => {
        expect(sounded(text)).toMatch(/^[a-zɐɑɒɔəɛɜɡɪŋɹʃʊʌʒðθˈˌː ,.;:?!]*$/);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});
