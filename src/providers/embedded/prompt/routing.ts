// In a long list, a small model overlooks tools. Asked for a server, and then for one of its few tools, it does not.
import { inWords } from '../../../base/words.ts';
import { type Check, check } from './checks.ts';
import { type ListedTool, summaryOf } from './tool-list.ts';

/** How the model's answers begin. */
export const LEADS = {
  server: 'The likeliest service is "',
  need: 'Needed:',
  tool: (need: string) => `Needed: ${need}\nListed:`,
  entry: 'Open "',
};
export const NONE = 'none';
/** It stands for all of a server's tools that only read. */
export const LOOK_UP = 'look_up';
const INSTRUCTION_CHARACTERS = 800;
const TOOLS_NAMED = 12;

/** A request, and what is known of the things that it names, such as "todo.txt exists". */
export type Clued = [request: string, clues: readonly string[]];

function withClues([request, clues]: Clued): string {
  return clues.length > 0 ? `${request} (${clues.join('; ')})` : request;
}

/** The instruction may say what is kept where. */
export function whichServer(instruction: string, tools: readonly ListedTool[]): Check<string> {
  const lines = [...new Set(tools.map(({ server }) => server))].map((server) => {
    const own = tools.filter((tool) => tool.server === server).slice(0, TOOLS_NAMED);
    const sample = own.find(({ readOnly }) => readOnly) ?? own[0];
    return `- ${server}: ${sample ? summaryOf(sample) : ''} (${own.map(({ label }) => inWords(label)).join(', ')})`;
  });
  return check(
    `An assistant has these services:\n${lines.join('\n')}\n\nIt was told: ${instruction.slice(0, INSTRUCTION_CHARACTERS)}\n\n` +
      "Name the service that most likely holds the answer to the user's message, or does what it asks.",
    (request) => `Message: ${request}`,
    [],
  );
}

const LOOK_UP_LINE = `- ${LOOK_UP}: Read, show or find something.`;

function example(request: string, clue: string, need: string, tool: string): [Clued, string] {
  return [[request, [clue]], `${LEADS.tool(need)} ${tool}`];
}

/** Asked straight for a tool, the model makes up a name or takes the nearest. So it first says what is needed. */
const WHICH_TOOL = check<Clued>(
  `Say what kind of action the request needs. Then name the listed tool that does it, or "${NONE}" if no listed tool does.\n` +
    '- save_page: Create a page or replace its text.\n- set_title: Rename a page.\n- register: Create a new record.\n' +
    `- annotate: Add a note to an existing record.\n- delete_notes: Delete notes from a record.\n${LOOK_UP_LINE}`,
  (one) => `Request: ${withClues(one)}`,
  [
    example(
      'Cross Emma off my reading list.',
      'the page Reading exists',
      'change the text of a page',
      'save_page',
    ),
    example('Scan my reading list.', 'the page Reading exists', 'scan a page', NONE),
    example('Remember that Ken snores.', 'Ken exists', 'add a fact to an existing record', 'annotate'),
    example('Throw away the Reading page.', 'the page Reading exists', 'delete a page', NONE),
    example("Get me Ken's address.", 'Ken exists', 'find a fact', LOOK_UP),
    example('Remember that Ann is a judge.', 'Ann does not exist yet', 'create a new record', 'register'),
    example('Fax Ken that I am ill.', 'Ken exists', 'send a fax', NONE),
    example(
      'Ken no longer snores, so drop that.',
      'Ken exists',
      'delete a fact from a record',
      'delete_notes',
    ),
    example('Open the Reading page.', 'the page Reading exists', 'read a page', LOOK_UP),
    example('Put Ann on the team list.', 'the page Team exists', 'change the text of a page', 'save_page'),
    example('Call that page Books.', 'the page Reading exists', 'rename a page', 'set_title'),
  ],
);

export function whichTool(changes: readonly ListedTool[]): Check<Clued> {
  const lines = [...changes.map((tool) => `- ${tool.label}: ${summaryOf(tool)}`), LOOK_UP_LINE];
  const text = `From now on, only these tools are listed.\n${lines.join('\n')}`;
  return { ...WHICH_TOOL, head: [...WHICH_TOOL.head, { role: 'system', text }] };
}

/** A second opinion on a tool that the model was not sure of. */
export const FITS = check<[need: string, tool: string]>(
  'Does the tool do the very thing that is needed? Answer "fits" or "wrong".',
  ([need, tool]) => `Needed: ${need}\nTool: ${tool}`,
  [
    [['order a cab', 'book taxi: Book a taxi.'], 'fits'],
    [['cancel a cab', 'book taxi: Book a taxi.'], 'wrong'],
    [['add a fact to a record', 'add note: Add a note to a guest.'], 'fits'],
    [['delete a page', 'save page: Create a page or replace its text.'], 'wrong'],
    [['remove a line from a page', 'save page: Create a page or replace its text.'], 'fits'],
    [['phone a guest', 'add note: Add a note to a guest.'], 'wrong'],
    [['rename a photo', 'move photo: Move or rename a photo.'], 'fits'],
    [['delete a photo', 'move photo: Move or rename a photo.'], 'wrong'],
  ],
);

/** For a request that shares a word with the name of a file. */
export const SPEAKS_OF = check<[request: string, name: string]>(
  'Is the request about this file, or about a person and only happens to use a word of its name?',
  ([request, name]) => `File: ${name}\nRequest: ${request}`,
  [
    [['Put Ann on the team list.', 'team.md'], 'file'],
    [['Remember that Ken loves photos.', 'photos.md'], 'person'],
    [['When is my flight?', 'flights.md'], 'file'],
    [["What is Ann's favourite book?", 'books.md'], 'person'],
    [['Who is on the team?', 'team.md'], 'file'],
    [['Note that Ken sold his bike.', 'bike.md'], 'person'],
  ],
);

const HOME = ['violin.md', 'doors.md', 'photos', 'receipts'];
const opens = (entry: string) => `${LEADS.entry}${entry}"`;

/** For a folder that has just been listed. */
export const WHICH_ENTRY = check<[request: string, entries: string[]]>(
  `Name the entry of the folder that holds what the user is after. Answer "${NONE}" if the list of names is all that they want, or if no entry is about it.`,
  ([request, entries]) => `Folder: ${entries.join(', ')}\nUser: ${request}`,
  [
    [['What is the code for the gate?', HOME], opens('doors.md')],
    [['Which photos do I have?', ['beach.jpg', 'dog.jpg']], opens(NONE)],
    [['How much did I pay for the taxi?', HOME], opens('receipts')],
    [['Who won the match?', HOME], opens(NONE)],
    [['Read me the second poem.', ['moon.md', 'rain.md', 'sea.md']], opens('rain.md')],
    [['Start a new note about the party.', HOME], opens(NONE)],
    [['What files have I got?', HOME], opens(NONE)],
  ],
);
