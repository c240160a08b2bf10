import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { pronounce } from '../../src/providers/speech/phonetic/pronounce.ts';
import { toPhonemes } from '../../src/providers/speech/piper/phonemes.ts';
import { phrasesOf } from '../../src/speech/phrases.ts';
import { isMark, spokenWords } from '../../src/speech/spoken-words.ts';

/** A reply as the embedded voices say it: cut into phrases, each of which is read by itself. */
const said = (text: string, language?: string) =>
  phrasesOf(text)
    .flatMap((phrase) => spokenWords(phrase.text, { language }))
    .map((word) =>
      isMark(word) ? word.text : ` ${word.text.toLowerCase().replace(/^(\w)\./, (_, c) => c.toUpperCase())}`,
    )
    .join('')
    .trim();

const KINDS: Record<string, [written: string, said: string, language?: string][]> = {
  'telephone numbers': [
    ['Call 1-800-555-0199', 'call one, eight zero zero, five five five, zero one nine nine'],
    ['020 7946 0958', 'zero two zero, seven nine four six, zero nine five eight'],
    ['+442079460958', 'plus four four, two zero, seven nine four six, zero nine five eight'],
    ['02079460958', 'zero two zero, seven nine four six, zero nine five eight', 'en-GB'],
    ['Call 8005550199', 'call eight zero zero, five five five, zero one nine nine'],
    ['(415) 555-0132 x204', 'four one five, five five five, zero one three two extension two zero four'],
    ['Call 555 0199 24 hours a day', 'call five five five, zero one nine nine twenty four hours a day'],
    ['1-800-FLOWERS', 'one, eight zero zero, flowers'],
    ['Dial 999, or ext. 1204.', 'dial nine nine nine, or extension one two zero four.'],
    ['Press * or #', 'press star or pound'],
    ['Dial *67 or #', 'dial star sixty seven or hash', 'en-GB'],
  ],
  'what identifies': [
    ['Your code is 804215', 'your code is eight zero four two one five'],
    ['804215', 'eight zero four two one five'],
    [
      'Your door code for the front gate is: 4821.',
      'your door code for the front gate is: four eight two one.',
    ],
    ['Invoice 1041 and order #2024', 'invoice one zero four one and order number two zero two four'],
    ['Rooms 101 and 214', 'rooms one zero one and two one four'],
    ['The card ending in 4242', 'the card ending in four two four two'],
    ['Reference AB12CD', 'reference A B one two C D'],
    ['Your reference is QXTRPL', 'your reference is Q X T R P L'],
    ['INV-2027-0042', 'I N V dash two zero two seven dash zero zero four two'],
    ['Flight BA2490, seat 14V', 'flight B A two four nine zero, seat fourteen V'],
    [
      'Code SAVE20, COVID-19, commit 3f9a2c1',
      'code save twenty, covid nineteen, commit three F nine A two C one',
    ],
    ['GB29 NWBK 6016 1331', 'G B two nine, N W B K, six zero one six, one three three one'],
    ['v2.10.1 needs Python 3.12', 'version two point ten point one needs python three point twelve'],
    ['10.0.0.12', 'one zero dot zero dot zero dot one two'],
  ],
  'what counts': [
    ['Please order 250 units', 'please order two hundred fifty units'],
    ['Your order arrived, 250 in all', 'your order arrived, two hundred fifty in all'],
    ['The number of guests is 1200', 'the number of guests is one thousand two hundred'],
    ['The result is 804215', 'the result is eight hundred four thousand two hundred fifteen'],
    ['100-1500 guests', 'one hundred to one thousand five hundred guests'],
    ['10 000 people in 1990-1995', 'ten thousand people in nineteen ninety to nineteen ninety five'],
  ],
  'units and recipes': [
    ['Take 50 µg', 'take fifty micrograms'],
    ['1μg, 5 mg/kg, in µg', 'one microgram, five milligrams per kilogram, in micrograms'],
    ['⅓ cup', 'a third of a cup'],
    ['½ tsp, 1½ cups, 1 1/2 tbsp', 'half a teaspoon, one and a half cups, one and a half tablespoons'],
    ['1/2 hour at 350°F, 1/2 price', 'half an hour at three hundred fifty degrees fahrenheit, half price'],
    ['5\'10", a 27" screen, a 10-km run', 'five foot ten, a twenty seven inch screen, a ten kilometer run'],
    ['20°C–25°C', 'twenty degrees celsius to twenty five degrees celsius'],
    ['A 5* hotel, ★★★★☆', 'a five star hotel, four stars'],
  ],
  money: [
    ['$5-10, or a $20 deposit', 'five to ten dollars, or a twenty dollar deposit'],
    [
      '50p, £20pp, C$5, ₩500',
      'fifty pence, twenty pounds per person, five canadian dollars, five hundred won',
    ],
    ['$120/night', 'one hundred twenty dollars per night'],
  ],
  'dates and times': [
    ['12/25', 'december twenty fifth'],
    ['It is due 3/4.', 'it is due march fourth.'],
    ['It is due 3/4.', 'it is due the third of april.', 'en-GB'],
    [
      'She scored 12/25, and 120/80',
      'she scored twelve out of twenty five, and one hundred twenty over eighty',
    ],
    ['03/09/2027', 'march ninth twenty twenty seven'],
    ['03/09/2027', 'the third of september twenty twenty seven', 'en-GB'],
    ['12/25/27', 'the twenty fifth of december twenty seven', 'en-AU'],
    ['The card expires 08/27', 'the card expires august twenty twenty seven'],
    ['March 3-5, or Jan–Mar. Ask Jan.', 'march third to fifth, or january to march. ask jan.'],
    ['Mon-Fri 9am-5pm, Sun: closed', 'monday to friday nine A M to five P M, sunday: closed'],
    ['At 9.30', 'at nine thirty', 'en-GB'],
    [
      '2027-03-09T14:30:45Z',
      'march ninth twenty twenty seven at fourteen thirty and forty five seconds U T C',
    ],
    ['GMT-5, UTC+5:30, America/New_York', 'G M T minus five, U T C plus five thirty, america, new york'],
  ],
  'streets and names': [
    ['Maple St. Please come early.', 'maple street. please come early.'],
    ["Visit St. Mary's on Ocean Dr. Ask Dr. Lee.", "visit saint mary's on ocean drive. ask doctor lee."],
    ['On Monday Dr. Lee is in', 'on monday doctor lee is in'],
    ['1600 N. Main St., Apt. 4B', 'sixteen hundred north main street, apartment four B'],
    ['Salem, OR 97301-1234', 'salem, O R nine seven three zero one dash one two three four'],
    ['London N1 5GB or K1A 0B1', 'london N one, five G B or K one A, zero B one'],
    ["Mr. and Mrs. O'Brien, Prof. Li Jr., Ph.D.", "mister and missus o'brien, professor li junior, P H D."],
  ],
  'addresses and files': [
    ['Our website is www.example.com.', 'our website is W W W dot example dot com.'],
    ['See https://example.com/menu', 'see example dot com slash menu'],
    ['j.smith-2@my_clinic.co.uk', 'J dot smith dash two at my underscore clinic dot co dot U K'],
    ['Open /home/ann/todo.txt.', 'open slash home slash ann slash todo dot T X T.'],
    ['C:\\Users\\a_2027.pdf', 'C colon backslash users backslash A underscore twenty twenty seven dot P D F'],
  ],
  books: [
    [
      'Chapter IV, on Henry VIII, is the part I need',
      'chapter four, on henry the eighth, is the part i need',
    ],
    ['Psalm 23:1-6', 'psalm twenty three verses one to six'],
    ['Vol. 2, pp. 12-15, § 4.10', 'volume two, pages twelve to fifteen, section four point ten'],
  ],
  sums: [
    ['3 x 4 = 12 on an 8x10', 'three times four equals twelve on an eight by ten'],
    ['2^10, 10⁶, √16', 'two to the power of ten, ten to the power of six, the square root of sixteen'],
  ],
  'the front desk': [
    [
      '455 W 42nd St, 3rd fl., off Rt. 1',
      'four hundred fifty five west forty second street, third floor, off route one',
    ],
    ['The password is Sun_7!', 'the password is capital S U N underscore seven exclamation mark'],
    ['It is $35 per hr.', 'it is thirty five dollars per hour.'],
    [
      'Adult tickets are $25 ea. and a pass is free',
      'adult tickets are twenty five dollars each and a pass is free',
    ],
    ['Flight UA 857 lands at 10.42', 'flight U A eight five seven lands at ten forty two', 'en-GB'],
    ['Your membership no. is 4417', 'your membership number is four four one seven'],
    ['Ask Sr. Maria, P.O. Box 12, or Bob Hill Sr.', 'ask sister maria, P O box twelve, or bob hill senior.'],
    ['Case 2027-CV-04', 'case two zero two seven dash C V dash zero four'],
    ['Quote ref. HX/2291', 'quote reference H X slash two two nine one'],
    ['Your 10 GB plan, your $5 back', 'your ten gigabyte plan, your five dollars back'],
    ['Try Accounts, x4402', 'try accounts, extension four four zero two'],
    ['1 Corinthians 13:4, AD 1066', 'first corinthians thirteen verse four, A D ten sixty six'],
    ['2 bd, 1 ba, see T&Cs', "two bedrooms, one bath, see T and C's"],
  ],
  'rare signs': [['㎏ ① ٣ ⊕ β', 'kilograms one three symbol beta']],
};

describe.each(Object.entries(KINDS))('%s', (_, rows) => {
  it.each(rows)('%s', (written, words, language?) => expect(said(written, language)).toBe(words));
});

describe('nothing is dropped silently', () => {
  /** Emoji, Markdown, quotes, brackets, dashes and the marks of a sentence are all that makes no sound. */
  const UNSAID =
    /[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{RI}\p{QMark}\p{Ps}\p{Pe}\p{Pd}\p{Term}`´¿¡…•·*_]/u;
  const character = fc
    .oneof(...[0x7e, 0x3ff, 0x2bff, 0x1ffff].map((max) => fc.integer({ min: 0x21, max })))
    .map((code) => String.fromCodePoint(code))
    .filter((char) => /[\p{L}\p{N}\p{S}\p{P}]/u.test(char) && !UNSAID.test(char));

  it('any letter, digit or sign makes a sound, wherever it stands', () => {
    const frame = fc.constantFrom(
      'Say _',
      'Take 50 _ now',
      'Take 50 _g',
      'Take _50',
      '50_',
      'ab_@c.com',
      'ab _ cd',
      'Code 48_',
    );
    const property = fc.property(frame, character, (text, char) => {
      const [withIt = '', without = ''] = [char, ''].map((part) => text.split('_').join(part));
      expect(said(withIt)).not.toBe(said(without));
      expect(toPhonemes(spokenWords(withIt))).not.toContain('');
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  it('every digit of a written form changes what is said', () => {
    const rows = Object.values(KINDS).flatMap((all) => all.filter(([written]) => /\d/.test(written)));
    const property = fc.property(
      fc.constantFrom(...rows),
      fc.nat(),
      fc.integer({ min: 1, max: 9 }),
      (row, pick, step) => {
        const [written, , language] = row;
        const digits = [...written.matchAll(/\d/g)];
        const { 0: digit, index } = digits[pick % digits.length]!;
        const changed = written.slice(0, index) + ((Number(digit) + step) % 10) + written.slice(index + 1);
        expect(said(changed, language)).not.toBe(said(written, language));
      },
    );
    fc.assert(property, { seed: 1, numRuns: 800 });
  });

  it.each([
    ['Søren', 'Soren'],
    ['Łukasz', 'Lukasz'],
    ['Москва', 'Moskva'],
  ])('%s is said as %s', (written, latin) =>
    expect(pronounce(written, undefined)).toEqual(pronounce(latin, undefined)),
  );
});

it.each(['1', '1 ', '1-', '1.', 'A1-', 'A', 'a.', 'room 1, ', '$1', '/', 'I '])(
  'gets through a flood of %j',
  (unit) => {
    expect(spokenWords(unit.repeat(2000 / unit.length)).length).toBeGreaterThan(0);
  },
);

it('looks back over a list in good time', () => {
  expect(said(`Room ${'1-'.repeat(40)}! 1234`)).toMatch(/twelve thirty four$/);
});
