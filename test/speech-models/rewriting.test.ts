import fc from 'fast-check';
import { expect, it } from 'vitest';
import { collect } from '../../src/base/flow.ts';
import { withRewriting } from '../../src/speech/rewriting.ts';
import { never } from './audio.ts';

/** What the voice is given, and where the caption stands after each of its characters. */
async function say(language: string | undefined, written: string, pronunciations?: Record<string, string>) {
  let said = '';
  const voice = await withRewriting(
    {
      async *speak(text) {
        said = text;
        const words = Array.from({ length: text.length + 1 }, (_, end) => ({ end, at: 0 }));
        yield { samples: new Int16Array(1), sampleRate: 1, visemes: [], words };
      },
    },
    language,
  );
  const [chunk] = await collect(voice.speak(written, never, { pronunciations }));
  return { said, ends: chunk!.words.map(({ end }) => end) };
}

it.each([
  ['de', 'Das macht 1.204,30 €.', 'Das macht eintausendzweihundertvier Euro und dreißig Cent.'],
  ['de-AT', '1 € oder 7,25 $', 'ein Euro oder sieben US-Dollar fünfundzwanzig'],
  ['de', 'am 09.03.2027', 'am neunten März zweitausendsiebenundzwanzig'],
  ['de', 'der 3. März', 'der dritte März'],
  ['de', '12,5 % von 200', 'zwölf komma fünf Prozent von zweihundert'],
  ['de-CH', 'CHF 1’204.30', 'eintausendzweihundertvier Schweizer Franken dreißig'],
  ['fr', '1 204,30 €', 'mille deux cent quatre euros et trente centimes'],
  ['es', 'el 2027-03-09', 'el nueve de marzo de dos mil veintisiete'],
  [
    'en',
    '$7.25 at 3:05 p.m., 10-15% off',
    'seven dollars and twenty-five cents at three oh five P M, ten to fifteen percent off',
  ],
  ['en', 'Call 1-800-555-0199.', 'Call one, eight zero zero, five five five, zero one nine nine.'],
  ['en-GB', 'It is 020 7946 0958', 'It is zero two zero, seven nine four six, zero nine five eight'],
  ['en', 'Your code is 804215', 'Your code is eight zero four two one five'],
  ['en', 'Take 50 µg, or ⅓ cup', 'Take fifty micrograms, or a third of a cup'],
  ['en-GB', 'on 03/09/2027', 'on the third of September twenty twenty-seven'],
])('%s: %s', async (language, written, said) => {
  expect((await say(language, written)).said).toBe(said);
});

it.each([
  ['de', '1 Ticket im 2. Stock um 14:30, A4, 030 1234567, 1984, 31.02.2027'],
  ['de', 'Ihr Code ist 804215, PIN 4821, Notruf 112, 50 µg, 5 km, 1 ½ Tassen'],
  ['fr', 'Appelez le 01 23 45 67 89'],
  ['en', '804215, 12/25, 50 mEq, SW1A 1AA, v2.10, 1990-1995, a1@b2.com, Maple St., John 3:16'],
  [undefined, '$7.25'],
  ['es', '21 días'],
  ['en', 'MP3s'],
  ['cy', '25 punt'],
])('%s leaves to the voice: %s', async (language, written) => {
  expect((await say(language, written)).said).toBe(written);
});

it.each([undefined, 'en', 'de'])('respells a word under %s, and the caption keeps it', async (language) => {
  const written = "Dr. Okonjo's in, not Okonjos.";
  const { said, ends } = await say(language, written, { Okonjo: 'oh-KON-joh' });
  expect(said).toBe("Dr. oh-KON-joh's in, not Okonjos.");
  expect(written.slice(0, ends[said.indexOf(',')])).toBe("Dr. Okonjo's in");
});

it('keeps the caption in order and in range for any text', async () => {
  const piece = fc.constantFrom(...'0123456789.,  €$%-/:a', '2027', '000', 'März');
  const language = fc.constantFrom('de', 'fr', 'en', 'pt-BR', 'ar', 'ja', 'ru', 'hi');
  await fc.assert(
    fc.asyncProperty(language, fc.array(piece, { maxLength: 20 }), async (tag, pieces) => {
      const written = pieces.join('');
      const { ends } = await say(tag, written);
      expect(ends).toEqual(ends.toSorted((a, b) => a - b));
      expect(ends.at(-1)).toBe(written.length);
    }),
    { seed: 1, numRuns: 300 },
  );
});
