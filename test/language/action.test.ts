import fc from 'fast-check';
import { expect, test } from 'vitest';
import { wordsOf } from '../../src/base/words.ts';
import { proposalFor } from '../../src/language/action/question.ts';
import { readYesOrNo } from '../../src/language/consent.ts';
import { phrasebookFor } from '../../src/language/index.ts';
import { commandEntry, officialServer, testPool } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { webhook } from './answers.ts';

const LANGUAGES = ['en', 'de', 'es', 'fr', 'it', 'nl', 'pl', 'pt', 'ja', 'zh'];
const ask = (tool: any, values = {}, language = 'en') =>
  proposalFor(tool, values, phrasebookFor(language)).text;
const path = '/home/sam/notes/todo.txt';
const tea = [{ entityName: 'Sam', observations: ['likes tea'] }];

const OFFICIAL = {
  filesystem: [
    ['write_file', { path, content: 'buy milk\n' }, 'Replace all of todo.txt with one line?'],
    ['write_file', { path, content: '' }, 'Replace all of todo.txt with nothing?'],
    ['read_multiple_files', { paths: [path, '/b.md'] }, 'Read todo.txt and b.md?'],
    ['create_directory', { path: '/home/sam/reports' }, 'Create directory reports?'],
    ['search_files', { path: '/notes', pattern: '*.md' }, 'Search the files in notes with pattern *.md?'],
    ['get_file_info', { path }, 'Get the file info for todo.txt?'],
    [
      'move_file',
      { source: path, destination: '/old/todo.txt' },
      'This may delete or overwrite something. Move todo.txt to old?',
    ],
  ],
  memory: [
    ['delete_entities', { entityNames: ['Sam', 'Ada'] }, 'Delete entities Sam and Ada?'],
    ['delete_entities', { entityNames: [...'abcde'] }, 'Delete 5 entities?'],
    ['delete_observations', { deletions: tea }, 'Delete observation for Sam (“likes tea”)?'],
    ['search_nodes', { query: 'tea' }, 'Search the nodes for tea?'],
  ],
  everything: [
    ['get-sum', { a: 2, b: 3 }, 'Get the sum with 2 and 3?'],
    ['get-env', {}, 'Print the environment?'],
  ],
} as const;

test.for(Object.entries(OFFICIAL))('asks about the tools of the %s server', async ([server, cases]) => {
  const { connect } = await testPool();
  const folders = server === 'filesystem' ? [scratchFolder()] : [];
  const source = await connect(commandEntry(process.execPath, [officialServer(server), ...folders]));
  const tools = (await source.tools()).map((tool) => ({ ...tool, name: `${server}/${tool.name}` }));
  for (const [name, values, question] of cases)
    expect(
      ask(
        tools.find((tool) => tool.name === `${server}/${name}`),
        values,
      ),
    ).toBe(question);
  expect(tools.map((tool) => ask(tool)).filter((question) => /tool|Run “/i.test(question))).toEqual([]);
});

const git = (name: string, description: string, rest = {}) =>
  webhook('', { name: `git/${name}`, description, ...rest });
const repo_path = '/home/sam/shop';

test.each([
  [git('git_create_branch', ''), { repo_path, branch_name: 'fix' }, 'Create branch fix in shop?'],
  [
    git('git_reset', 'Unstages all staged changes', { destructive: true }),
    { repo_path },
    'This may delete or overwrite something. Unstage all staged changes in shop?',
  ],
  [
    webhook('convert_time'),
    { source_timezone: 'UTC', time: '12:00', target_timezone: 'Asia/Tokyo' },
    'Convert time 12:00 from UTC to Asia/Tokyo?',
  ],
  [webhook('book_table'), { name: 'Sam', party_size: 4 }, 'Book a table with name Sam and party size 4?'],
  [
    webhook('place_order'),
    { items: [{ name: 'latte', quantity: 20 }] },
    'Place an order with items latte (quantity 20)?',
  ],
  [webhook('order_status', { description: 'Looks up an order.' }), {}, 'Look up an order?'],
  [webhook('order_cancel'), { id: 17 }, 'Cancel order 17?'],
  [webhook('purge', { description: 'Returns the count.' }), {}, 'Run “purge”?'],
  [
    webhook('send_email'),
    { to: 'ada@example.com', body: 'Hi,\nLunch?' },
    'Send an email to ada@example.com with body 2 lines?',
  ],
  [webhook('send_text'), { note: 'Hi? **Say** <b>{}' }, 'Send a text with note “Hi Say b”?'],
  [
    webhook('fetch_page'),
    { url: 'https://sam:pw@example.com/a?k=1' },
    'Fetch the page with url example.com?',
  ],
])('asks about call %#', (tool, values, question) => {
  expect(ask(tool, values)).toBe(question);
});

test.each([
  ['de', 'Soll ich den ganzen Inhalt von todo.txt durch 2 Zeilen ersetzen?'],
  ['pl', 'Czy mam zastąpić całą zawartość todo.txt, wpisując 2 wiersze?'],
  ['ja', 'todo.txtの内容をすべて2行で上書きしますか？'],
])('asks in %s', (language, question) => {
  const tool = webhook('write_file', { description: 'Creates or overwrites a file.' });
  expect(ask(tool, { path, content: 'a\nb' }, language)).toBe(question);
});

test("knows a tool that is named in the agent's own language", () => {
  expect(ask(webhook('reservar_mesa'), { personas: 2 }, 'es')).toBe(
    '¿Quiere que reserve mesa, con personas 2?',
  );
});

test.each([
  { password: 'hunter2' },
  { user: { name: 'sam', apiKey: 'hunter2' } },
  { name: 'db_password', value: 'hunter2' },
  { note: 'password: hunter2' },
  { code: 'sk-hunter2hunter2hunter2' },
  { card: '4242 4242 4242 4242' },
])('reads out no secret of %j', (values) => {
  expect(ask(webhook('save_settings'), values)).not.toMatch(/hunter2|4242/);
});

test.each(LANGUAGES)('in %s, no part of the question is consent, and a yes still is', (language) => {
  const book = phrasebookFor(language);
  const { once, always } = book.consent;
  for (const text of [
    once[0],
    `${once[1]} ${always[0]}`,
    `${book.actions.verbs.send[1]} ${book.consent.filler[0]}`,
  ]) {
    const proposal = proposalFor(webhook('send_message'), { text }, book);
    const words = wordsOf(proposal.text);
    const parts = words.flatMap((_, from) => words.map((_, to) => words.slice(from, to + 1).join(' ')));
    expect(parts.filter((part) => readYesOrNo(part, book, proposal))).toEqual([]);
    expect(readYesOrNo(once[0]!, book, proposal)).toBe(true);
  }
});

test('any arguments give one short question', () => {
  const values = fc.dictionary(fc.string(), fc.jsonValue({ stringUnit: 'grapheme' }));
  const property = fc.property(values, fc.constantFrom(...LANGUAGES), (given, language) => {
    const question = ask(webhook('update_record'), given, language);
    expect(question).toMatch(/^[^?？\n]{1,240}[?？]$/u);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
