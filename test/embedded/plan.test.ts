// Whole turns over several servers, with a scripted model that makes the mistakes that the real one does.
import { expect, test } from 'vitest';
import { en } from '../../src/language/books/en.ts';
import { scripted, turnOf } from './scripted-model.ts';
import { called, said, TEXT, tool, user } from './support.ts';

const TEXTS = { type: 'array', items: TEXT };
const PERSON = { type: 'object', properties: { name: TEXT, facts: TEXTS }, required: ['name', 'facts'] };
const TOOLS = [
  tool('files/list_folder', { path: TEXT }, true),
  tool('files/read_file', { path: TEXT }, true),
  tool('files/write_file', { path: TEXT, content: TEXT }, false, 'Create a file, or overwrite it.'),
  tool('files/move_file', { source: TEXT, destination: TEXT }),
  tool('people/search', { query: TEXT }, true),
  tool('people/create_person', { person: PERSON }),
  tool('code/stage', { file: TEXT }),
  tool('code/commit', { message: TEXT }),
  tool('code/show', { revision: TEXT }, true),
];

function world(name: string, { path }: { path?: string }): string {
  if (name === 'files/list_folder')
    return path === '.' ? '[FILE] guests.txt\n[DIR] trips' : '[FILE] rome.txt';
  if (name === 'files/read_file') return 'Marta\nDiego\n';
  return name === 'people/search' ? '[]' : 'Saved';
}

const on = (server: string) => `The likeliest service is "${server}"`;
const needs = (label: string) => `Needed: something\nListed: ${label}`;
const call = (label: string, values: string) => `Tool: ${label}\n${values}`;
const OKAY = 'Tool: say\nOkay.';

/** Each check gets the first of these that suits its question. */
function side(...answers: string[]) {
  const forms: [RegExp, RegExp][] = [
    [/Last message: /, /^In full/],
    [/^Message: /, /^The likeliest/],
    [/^Request: /, /^(?:Needed|add$)/],
    [/^File: /, /^(?:file|person)$/],
    [/^Folder: /, /^Open/],
  ];
  return (turn: string) => {
    const [, form = /^(?:true|wrong)$/] = forms.find(([question]) => question.test(turn)) ?? [];
    return [...answers, 'true', 'wrong'].filter((answer) => form.test(answer));
  };
}

const ADDING = [OKAY, call('write_file', '{"path": "guests.txt", "content": "Marta\\nDiego\\nWalter"}')];
const ADDED = ['files/write_file', { path: 'guests.txt', content: 'Marta\nDiego\nWalter' }];

test('a file that the request names is found, although the model would look among the records', async () => {
  const model = scripted(ADDING, side(on('people'), 'file', needs('write_file'), 'add'));
  const { calls } = await turnOf(model, TOOLS, 'Add Walter to the guest list.', world);
  expect(calls).toEqual([
    ['files/list_folder', { path: '.' }],
    ['files/read_file', { path: 'guests.txt' }],
    ADDED,
  ]);
});

test('a short follow-up is routed by what it means in full', async () => {
  const meaning = 'In full: Add Walter to the guest list.\nKind: action';
  const model = scripted(ADDING, side(meaning, on('people'), 'file', needs('write_file'), 'add'));
  const earlier = [user('Who is invited?'), said('Marta and Diego.')];
  expect((await turnOf(model, TOOLS, 'Walter too.', world, earlier)).calls.at(-1)).toEqual(ADDED);
});

test('an action that no tool does changes nothing, whatever the model would call', async () => {
  const model = scripted(ADDING.toReversed(), side(on('files'), needs('none')));
  expect(await turnOf(model, TOOLS, 'Send the guests an invitation.', world)).toEqual({
    calls: [['files/list_folder', { path: '.' }]],
    text: en.lines.cannotDo,
  });
});

test('a file that goes into a folder keeps its name', async () => {
  const main = [OKAY, call('move_file', '{"source": "guests.txt", "destination": "trips"}')];
  const model = scripted(main, side(on('files'), needs('move_file')));
  const { calls } = await turnOf(model, TOOLS, 'Move the guest list into trips.', world);
  expect(calls.at(-1)).toEqual([
    'files/move_file',
    { source: 'guests.txt', destination: 'trips/guests.txt' },
  ]);
});

test('a question about a folder is answered from its names', async () => {
  const main = (turn: string) => [turn.includes('rome') ? 'Tool: say\nRome.' : 'Tool: unknown'];
  const turn = await turnOf(
    scripted(main, side(on('files'), 'Open "none"')),
    TOOLS,
    'Which trips are there?',
    world,
  );
  expect(turn.calls.map(([, values]) => values)).toEqual([{ path: '.' }, { path: 'trips' }]);
  expect(turn.text).toBe('Rome.');
});

const CREATING = [
  "Tool: say\nI've added Grace.",
  call('search', '{"query": "Grace"}'),
  call('create_person', '{"person": {"name": "Grace", "facts": []}}'),
  call('create_person', '{"person": {"name": "Grace", "facts": ["nurse"]}}'),
];

test('a fact that is only stated is saved, with what was said', async () => {
  const model = scripted(
    CREATING,
    side('In full: Grace is a nurse.\nKind: fact', on('people'), needs('create_person')),
  );
  const { calls } = await turnOf(model, TOOLS, 'Grace is a nurse.', world);
  expect(calls.at(-1)).toEqual(['people/create_person', { person: { name: 'Grace', facts: ['nurse'] } }]);
});

test('a change to a record is not told as a change to a file', async () => {
  const main = ['Tool: say\nGrace has been added to the guest list.', ...CREATING.slice(1)];
  const model = scripted(main, side(on('people'), 'person', needs('create_person')));
  const { text } = await turnOf(model, TOOLS, 'Add Grace to the guest list.', world);
  expect(text).toBe(en.lines.cameBack('Saved'));
});

test('a line that nobody gave is asked for, however sure the model is of it', async () => {
  const model = scripted(ADDING, side(on('files'), needs('write_file'), 'add'));
  const { calls, text } = await turnOf(model, TOOLS, 'I have a name for the guest list.', world);
  expect(calls).not.toContainEqual(ADDED);
  expect(text).toContain('?');
});

test('a fact that the search found is not added again', async () => {
  const tools = [...TOOLS, tool('people/add_fact', { name: TEXT, fact: TEXT })];
  const main = [...CREATING, call('add_fact', '{"name": "Grace", "fact": "nurse"}')];
  const model = scripted(main, side(on('people'), needs('add_fact')));
  const { calls } = await turnOf(model, tools, 'Note that Grace is a nurse.', () => '{"Grace": ["nurse"]}');
  expect(calls.map(([name]) => name)).toEqual(['files/list_folder', 'people/search']);
});

test('a call that made nothing is not claimed', async () => {
  const model = scripted(CREATING, side(on('people'), needs('create_person')));
  const { text } = await turnOf(model, TOOLS, 'Add Grace, a nurse.', () => '[]');
  expect(text).toBe(en.lines.cannotDo);
});

test('an error that names another tool is followed, and the call is made again', async () => {
  const main = [OKAY, call('commit', '{"message": "tidy"}'), call('stage', '{"file": "a.md"}')];
  let isStaged = false;
  const model = scripted(main, side(on('code'), needs('commit')));
  const { calls } = await turnOf(model, TOOLS, 'Commit a.md as tidy.', (name) => {
    isStaged ||= name === 'code/stage';
    if (!isStaged) throw new Error('Nothing to do. Use stage first.');
    return 'Done';
  });
  expect(calls.map(([name]) => name)).toEqual(['code/commit', 'code/stage', 'code/commit']);
});

test('the model sees the start of a hash, and the tool gets all of it', async () => {
  const hash = 'abcdef12'.repeat(5);
  const earlier = [user('The log?'), ...called('code/show', {}, `Commit: ${hash}`), said('One commit.')];
  const model = scripted([call('show', '{"revision": "abcdef12"}'), OKAY], side(on('code')));
  const { calls } = await turnOf(model, TOOLS, 'What was in it?', world, earlier);
  expect(calls).toEqual([['code/show', { revision: hash }]]);
});
