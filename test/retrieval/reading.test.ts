import { mkdirSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { deferred } from '../../src/base/abort.ts';
import { explain } from '../../src/base/errors.ts';
import { tokensIn } from '../../src/reasoning/tokens.ts';
import { readHtml } from '../../src/retrieval/documents/formats/html.ts';
import { readMarkdown } from '../../src/retrieval/documents/formats/markdown.ts';
import { readTable } from '../../src/retrieval/documents/formats/table.ts';
import { split } from '../../src/retrieval/documents/passages.ts';
import { checkDocument } from '../../src/retrieval/documents/shelf.ts';
import { termsOf } from '../../src/retrieval/terms.ts';
import { runCli } from '../support/cli.ts';
import { docx, folderOf, libraries, pdf } from './support.ts';

const newLibrary = libraries();

test('each kind of file is read once, into passages that know their place', async () => {
  const folder = folderOf({
    'manual.pdf': pdf(['Welcome aboard.', 'Descale the kettle monthly with vinegar.']),
    'staff.docx': docx('Leave', 'Staff get 28 days of holiday.', ['Sick pay', 'Full']),
    'faq.md': '# Help\r\n## Parking\r\nThe garage is on Mill Lane.',
    'prices.csv': Buffer.from('\uFEFFItem;Price\r\nCrème brûlée;6,50'.normalize('NFD'), 'utf16le'),
    'about.HTML': '<h2>History</h2><p>Founded in 1921 by a baker.</p>',
  });
  mkdirSync(join(folder, 'more'));
  folderOf({ 'wifi.txt': 'The wireless network is called Guests.' }, join(folder, 'more'));
  const { library } = newLibrary();
  const shelf = await library.shelf([folder]);
  const best = async (query: string) => (await shelf.search(query, 1))[0]?.passage;

  expect(await best('How do I remove limescale?')).toMatchObject({ document: 'manual.pdf', place: 'page 2' });
  expect(await best('How much vacation is there?')).toEqual({
    document: 'staff.docx',
    place: 'Leave',
    text: 'Staff get 28 days of holiday.\nSick pay | Full |',
  });
  expect(await best('Where do I leave my car?')).toMatchObject({ place: 'Help > Parking' });
  expect(await best('What does dessert cost?')).toMatchObject({ text: 'Item: Crème brûlée; Price: 6,50' });
  expect(await best('When did you start?')).toMatchObject({ document: 'about.HTML', place: 'History' });
  expect(await best('How do I get online?')).toMatchObject({ document: 'more/wifi.txt' });
  expect(await library.shelf([folder])).toBe(shelf);
});

test("a folder's bad files are left out, each with its cause", async () => {
  const folder = folderOf({
    'a-scan.pdf': pdf(['']),
    'b-locked.pdf': pdf(['Secret.'], { isLocked: true }),
    'c-broken.pdf': 'Not a PDF.',
    'd-locked.docx': Buffer.from('d0cf11e0a1b11ae1', 'hex'),
    'e-broken.docx': 'Not a zip.',
    'f-latin.txt': Buffer.from('Café', 'latin1'),
    'g-empty.md': '',
    'h-huge.txt': '',
    'good.txt': 'Fine.',
    'photo.png': '',
    '.hidden.txt': 'Private.',
  });
  truncateSync(join(folder, 'h-huge.txt'), 51e6);
  symlinkSync(folderOf({ 'private.txt': 'Private.' }), join(folder, 'link'), 'junction');
  const { library, seen } = newLibrary();
  expect((await library.shelf([folder])).texts).toEqual({ 'good.txt': 'Fine.' });
  const causes = [
    'link, photo.png',
    'OCR',
    'encrypted',
    'damaged',
    'encrypted',
    'damaged',
    'UTF-8',
    'no text',
  ];
  expect(seen.warnings).toEqual([...causes, '50 MB'].map((cause) => expect.stringContaining(cause)));
});

test.each([
  ['missing.pdf', 'Cannot open the document'],
  ['slides.pptx', 'Save it as one of .pdf'],
  ['empty.txt', 'empty.txt: it has no text'],
  ['rows.csv', 'more than 20000 passages'],
])('%s is refused when it is named', async (name, cause) => {
  const folder = folderOf({ 'slides.pptx': '', 'empty.txt': ' ', 'rows.csv': 'a,b\n'.repeat(20_002) });
  const error = await newLibrary()
    .library.shelf([join(folder, name)])
    .catch((error) => error);
  expect([error.code, explain(error)]).toEqual(['usage', expect.stringContaining(cause)]);
});

test('the command stops before the first turn when a document cannot be read', async () => {
  const path = join(folderOf({ 'notes.txt': '' }), 'notes.txt');
  const model = ['--llm-model', 'openai/gpt-4o'];
  const { code, stderr } = await runCli(['chat', ...model, '--document', path], {
    env: { OPENAI_API_KEY: 'x' },
  });
  expect([code, stderr]).toEqual([2, expect.stringContaining('notes.txt: it has no text')]);
});

test('Markdown headings are found outside code and front matter', () => {
  const text = '--- \ntitle: x\n--- \nTop\n===\n```sh\n# comment\n```\n## C# ##\nBody\n## Open all year';
  expect(readMarkdown(text)).toEqual([
    { place: 'Top', text: '```sh\n# comment\n```' },
    { place: 'Top > C#', text: 'Body' },
    { place: 'Top > Open all year', text: 'Open all year' },
  ]);
});

test('each row of a Markdown table keeps the names of its columns', () => {
  const text = 'Prices\n\n| Item | Price |\n|:--|--:|\n| Tea \\| pot | £3 |\n| Cake | |\n\nCash | cards';
  expect(readMarkdown(text)).toEqual([
    { text: 'Prices\n\nItem: Tea | pot; Price: £3\nItem: Cake\n\nCash | cards' },
  ]);
});

test('HTML gives only what a reader sees', () => {
  const html =
    '<nav>Menu</nav><script>x()</script><h1>A &amp; <b>B</b></h1><p hidden>No</p><a href="/x">Yes</a>';
  expect(readHtml(html)).toEqual([{ place: 'A & B', text: 'Yes' }]);
});

test.each([',', ';', '\t'])('a table may be divided by %j, under a title', (d) => {
  expect(
    readTable(`Menu${d}2026\n\nItem${d}Cup${d}Note\nTea${d}1${d}"hot, or; iced"\nPie${d}2${d}warm`).at(-2),
  ).toEqual({
    place: 'row 4',
    text: 'Item: Tea; Cup: 1; Note: hot, or; iced',
  });
});

test("Excel's sep= line names the delimiter, and is no row", () => {
  expect(readTable('sep=,\nItem;a;b,Price\nTea;c;d,1')).toEqual([
    { place: 'row 2', text: 'Item;a;b: Tea;c;d; Price: 1' },
  ]);
});

test.each([
  ['Item,Price\n,\n', 'only one row'],
  ['Item,Price\nTea,1\n"Pie,2\nSoup,3', 'row 3 opens a "'],
])('the table %j is refused with its cause', (text, cause) => {
  expect(() => readTable(text)).toThrow(cause);
});

test('words match without their accents and typesetting', () => {
  expect(termsOf('Café ﬁlters, re\u00adfund Ｂ１２')).toEqual(termsOf('cafe filters refund b12'));
});

test('an upload is checked from its bytes, and nothing that it links to is read', async () => {
  const { signal } = new AbortController();
  const secret = pathToFileURL(join(folderOf({ 'secret.txt': 'Private.' }), 'secret.txt'));
  const page = Buffer.from(`<iframe src="${secret}"></iframe><object data="${secret}"></object>`);
  await expect(checkDocument('a.html', page, signal)).rejects.toThrow('a.html: it has no text');
  await expect(checkDocument('a.exe', page, signal)).rejects.toThrow('not a kind of document');
  expect(await checkDocument('a.docx', docx('Leave', 'Ask first.'), signal)).toEqual({ passages: 1 });
});

test('a long document is searched by its words until it is embedded', async () => {
  const embedded = deferred();
  const embed = async (text: string) => {
    await embedded.promise;
    return /kettle|limescale/.test(text) ? Float32Array.of(1, 0) : Float32Array.of(0, 1);
  };
  const { library, seen } = newLibrary({ load: async () => ({ id: 'two', dimensions: 2, embed }) });
  const filler = Array.from({ length: 4000 }, (_, at) => `Room ${at} has a bed and a lamp.`).join(' ');
  const shelf = await library.shelf([folderOf({ 'rooms.txt': filler, 'care.txt': 'Descale the kettle.' })]);
  const best = async (query: string) => (await shelf.search(query, 1))[0]?.passage.document;

  expect([await best('descale'), await best('limescale')]).toEqual(['care.txt', undefined]);
  expect(seen.warnings).toEqual([expect.stringContaining('in the background')]);
  embedded.resolve();
  await vi.waitUntil(() => !shelf.isIndexing(), 20_000);
  expect(await best('limescale')).toBe('care.txt');
});

test('passages are bounded, and lose no character', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'grapheme', size: 'large' }),
    fc.constantFrom('. ', '\n', ' ', '。'),
  );
  const property = fc.property(fc.array(piece), (pieces) => {
    const text = pieces.join('');
    const passages = split({ text }).map((passage) => passage.text);
    expect(Math.max(...passages.map(tokensIn))).toBeLessThanOrEqual(180);
    const all = passages.join('');
    let at = 0;
    expect([...text.replace(/\s/g, '')].every((letter) => (at = all.indexOf(letter, at) + 1) > 0)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});
