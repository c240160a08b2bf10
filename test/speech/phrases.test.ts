import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { PhraseSplitter } from '../../src/speech/phrases.ts';

function split(chunks: Iterable<string>) {
  const splitter = new PhraseSplitter();
  return [...[...chunks].flatMap((chunk) => splitter.push(chunk)), ...splitter.flush()];
}
/** A UTF-16 unit at a time, so that even surrogate pairs are torn. */
const phrases = (written: string) => split(written.split('')).map(({ text }) => text);
const spoken = (written: string) => phrases(written).join(' ');

describe('where a reply is cut', () => {
  it.each([
    'The shop opens at ten,|and it closes at six. ',
    'It rained all night.|The roads are wet, so take care.|Shall I call a taxi?',
    'Yes, we have it in stock,|in two sizes.',
    'Sure!|Here is the plan,|in short.|First, we walk, and then we eat.',
    'Your parcel reached the depot|and will be with you soon.',
    'The small meeting room|on the second floor is free.',
    'The price of a room depends on the season.',
    'The fee will be refunded even if you cancel.',
    'We are open between noon and midnight.',
    'The hall seats two hundred and five people.',
    'Dr. Oak paid $7.25 today.|Mrs. Elm paid 1,204 more.',
    'Bring a snack,|e.g. Brie or figs etc. if you can.|Thanks.',
    'J. R. Oak left the U.S. Navy.|He is 40.|She is not.',
    'Come at 9 a.m. on Jan. 5.|See No. 4.',
    'It was due March 4, 2027.',
    'The doors open at 10:30.',
    'Open notes.txt on example.com now.',
    '"Ready?" she asked.|"Go."|He went.',
    'Well… perhaps.|Really?!|Yes.',
    '42.|That is the answer.',
    'Er kommt am 3. März.|Das kostet z. B. 1.204,30 €.',
    'مرحبا بكم في المتحف،|نفتح في التاسعة.|هل تريد تذكرة؟|حسنا.',
    'संग्रहालय नौ बजे खुलता है।|क्या आप आएँगे?',
    'พิพิธภัณฑ์เปิดเก้าโมง|และปิดห้าโมงเย็น',
  ])('%s', (marked) => {
    expect(phrases(marked.replaceAll('|', ' '))).toEqual(marked.trim().split('|'));
  });

  it('needs no spaces in Chinese or Japanese', () => {
    expect(phrases('博物馆九点开门，五点关门。票价是3.5元，很便宜！「行きますか？」はい。')).toEqual([
      '博物馆九点开门，',
      '五点关门。',
      '票价是3.5元，很便宜！',
      '「行きますか？」',
      'はい。',
    ]);
  });

  it('does not cut a price that arrives in two chunks', () => {
    expect(split(['Dr. Oak paid $7.', '25 today.'])).toEqual([
      { text: 'Dr. Oak paid $7.25 today.', from: 0, to: 25 },
    ]);
  });

  it.each([
    ['The shop opens at ten', ','],
    ['That is a good question', '!'],
    ['博物馆九点开门', '，'],
    ['We close on Sundays.', ' '],
    ['We can do it.', ' '],
    ['Bring figs etc. Then', ' '],
    ['Your parcel reached the depot and', ' '],
  ])('gives "%s" on the very next character, "%s"', (before, deciding) => {
    const splitter = new PhraseSplitter();
    expect(splitter.push(before)).toEqual([]);
    expect(splitter.push(deciding)).toHaveLength(1);
  });

  it('cuts a long second sentence at a clause, since a short first one would not cover it', () => {
    const second =
      'the road along the coast is closed for repairs to the old stone bridge by the water mill,';
    expect(phrases(`At the moment, ${second} so go inland.`)).toEqual([
      'At the moment,',
      second,
      'so go inland.',
    ]);
  });

  it('bounds a phrase with no punctuation, without breaking a word', () => {
    const all = phrases('lorem ipsum '.repeat(200));
    expect(all.join(' ')).toBe('lorem ipsum '.repeat(200).trim());
    expect(Math.max(...all.map(({ length }) => length))).toBeLessThanOrEqual(240);
  });

  it('goes on after a flush, in a hurry again and with offsets into the whole', () => {
    const splitter = new PhraseSplitter();
    splitter.push('Let me look');
    expect(splitter.flush()).toEqual([{ text: 'Let me look', from: 0, to: 11 }]);
    expect(splitter.flush()).toEqual([]);
    expect(splitter.push(' **It is sunny today**, and')).toEqual([
      { text: 'It is sunny today,', from: 14, to: 34 },
    ]);
  });
});

describe('what is spoken', () => {
  it.each([
    ['**Open** [the map](https://example.com/m)', 'Open the map'],
    ['See [it](https://example.com/a_(b) "Title") or [this][1].', 'See it or this.'],
    ['![A cat](cat.png) sleeps[^1].', 'A cat sleeps.'],
    ['_One_, __two__, *three*, ***four***, ~~five~~ and `six`.', 'One, two, three, four, five and six.'],
    ['**Note:** it is *very* late.', 'Note: it is very late.'],
    ['这是**重要**的。', '这是重要的。'],
    [
      '## Plan\n- eat\n  * nap\n1. walk\n2) run\n> rest\n- [x] done\n---\n',
      'Plan eat nap walk run rest done',
    ],
    ['| Item | Price |\n|:--|--:|\n| Tea | $2 |', 'Item, Price Tea, $2'],
    ['Run this:\n```sh\nls -l\n```\nThen wait.', 'Run this: Then wait.'],
    [
      '<p>One<br/>two <a href="https://example.com">three</a> &amp; four</p><!-- five -->',
      'One two three & four',
    ],
    ['Hi 👋🏽 there 👨‍👩‍👧 🇫🇷 ❤️!', 'Hi there!'],
    [
      'It is here: https://example.com/a.b?c=1,2. Go (www.example.com) now.',
      'It is here: example.com. Go (www.example.com) now.',
    ],
    ['Use <https://example.com> or **https://example.com/x**.', 'Use example.com or example.com/x.'],
    ['Our website is www.example.com.', 'Our website is www.example.com.'],
    [
      'See https://ann:secret@example.com/menu/ or mailto:jo@example.com?subject=Hi',
      'See example.com/menu or jo@example.com',
    ],
    ['A dot: data:image/png;base64,AAAA', 'A dot:'],
    ['*smiles warmly* Hello there.', 'Hello there.'],
    ['Sure. *checks the diary* Yes. (laughs) Good! _nods_ [sighs] Bye *waves*', 'Sure. Yes. Good! Bye'],
    [
      '*Always* wear it. *Doors close at nine.* She *smiles* a lot.',
      'Always wear it. Doors close at nine. She smiles a lot.',
    ],
    [
      '*Waves* are high. It *waves*. [Pauses](https://a.b) help (pausing is fine).',
      'Waves are high. It waves. Pauses help (pausing is fine).',
    ],
    ['| Wifi | ✅ |\n| Pool | ❌ |\nRated 4⭐ ✅', 'Wifi, ✓ Pool, ✗ Rated 4★'],
    ['<think>Hmm. A < b?</think>It is two.', 'It is two.'],
    ['It is two.<think>Or is it', 'It is two.'],
    [
      '<|channel|>analysis<|message|>Hmm.<|end|><|start|>assistant<|channel|>final<|message|>Two.<|return|>',
      'Two.',
    ],
    ['Okay. <tool_call>{"name":"dim"}</tool_call> Done.', 'Okay. Done.'],
    ['Okay. <function=dim>{"to":2}</function>', 'Okay.'],
    ['Dimming. dim({"to":2})', 'Dimming.'],
    ['One moment.dim({"to":2})', 'One moment.'],
    ['Okay.dim({"to":2})', 'Okay.'],
    ['[lamp.dim(to=2)] lamp/off() Done.', 'Done.'],
    ['[TOOL_CALLS]dim[ARGS]{"to":2}', ''],
    ['Here {"a": {"b": "}\\""}} and [{"c": 1}, {"d": 2}] there.', 'Here and there.'],
    ['Oops {"never closed\n\nBut I go on.', 'Oops But I go on.'],
    ['It costs \\$5 for \\(x\\).', 'It costs $5 for x.'],
    ['[1]: https://example.com/m\n', ''],
  ])('%j', (written, said) => expect(spoken(written)).toBe(said));

  it.each([
    '3 * 4 is 3*4, and 2**3 is 8.',
    'If a < b and x<y and y>z, then b > a.',
    'A 5* hotel.',
    'Press * or dial *67.',
    'Set max_retry_count (see above).',
    'Pick the item(s) where f(x) is P(X=2).',
    '-5 degrees, or ~23 F.',
    '#1 in C# & R&D | the set {1, 2}.',
    '.5 of it is Acme® stock.',
    'Write to ann_lee@example.com today.',
    'می‌خواهم क्‍ष',
    'He said "hello" and (\'bye\').',
    'Press <Enter> to get a List<String>.',
    'The Louvre("the big one") is shut.',
  ])('keeps %j', (written) => expect(spoken(written)).toBe(written));
});

describe('for any text', () => {
  const pieces =
    `Dr. Oak and because word 7 1,204 . , ! ? : ... 。 ， 你好 😀 * ** _ \` \`\`\` ~~ [ ] ( ) { } " ' < > | - # 1. \\ &amp;
    <think> </think> <b> https://a.b/c dim( {"a": www. ![ smiles code`.split(/\s+/);
  const text = fc
    .array(
      fc.oneof(
        fc.constantFrom(...pieces),
        fc.constantFrom(' ', ' ', '\n'),
        fc.string({ unit: 'binary', maxLength: 2 }),
      ),
      {
        maxLength: 120,
        size: 'max',
      },
    )
    .map((parts) => parts.join(''));

  it('the chunking changes nothing, and offsets are in order and in range', () => {
    const property = fc.property(text, fc.array(fc.nat(400)), (written, cuts) => {
      const ends = [0, ...cuts.sort((a, b) => a - b), written.length + 400];
      const whole = split([written]);
      expect(split(ends.slice(1).map((end, index) => written.slice(ends[index], end)))).toEqual(whole);
      expect(split(written.split(''))).toEqual(whole);
      whole.forEach(({ text, from, to }, index) => {
        expect(text).toMatch(/[\p{L}\p{N}]/u);
        expect(from).toBeGreaterThanOrEqual(whole[index - 1]?.to ?? 0);
        expect(to).toBeGreaterThan(from);
        expect(to).toBeLessThanOrEqual(written.length);
      });
    });
    fc.assert(property, { seed: 7, numRuns: 500 });
  });

  it('plain prose loses nothing, and each phrase is the text at its offsets', () => {
    const word = fc.constantFrom(
      'The',
      'and',
      'Dr.',
      'oak,',
      '$7.25',
      'if',
      'tree.',
      'why?',
      'in',
      'wonderful',
    );
    const property = fc.property(fc.array(word, { maxLength: 100, size: 'max' }), (words) => {
      const written = words.join(' ');
      const all = split([written]);
      expect(all.map(({ text }) => text).join(' ')).toBe(written);
      for (const { text, from, to } of all) expect(written.slice(from, to)).toBe(text);
    });
    fc.assert(property, { seed: 7, numRuns: 200 });
  });

  // Anything worse than linear would not end.
  it.each(['a', '<a ', '[', '{ ', '*', '. ', 'a(', '"', '<think>', '\n', 'http://.', '-'])(
    'gets through a flood of %j',
    (unit) => {
      const all = split(Array(Math.ceil(50_000 / unit.length)).fill(unit));
      expect(all.every(({ text }) => text.length <= 250)).toBe(true);
    },
  );
});
