// In a long list, a small model overlooks tools. Asked for a server, and then for one of its few tools, it does not.
import { inWords } from '../../../base/words.ts';
import { type Check, check, withEarlier } from './checks.ts';
import { type ListedTool, summaryOf } from './tool-list.ts';

/** How the model's answers begin. */
export const LEADS = { server: 'The likeliest service is "', tool: 'The action is "' };
export const NO_ENTRY = 'none';
const INSTRUCTION_CHARACTERS = 800;
const TOOLS_NAMED = 12;

export type Said = [earlier: string | undefined, message: string];

/** The instruction may say what is kept where. */
export function whichServer(instruction: string, tools: readonly ListedTool[]): Check<Said> {
  const lines = [...new Set(tools.map(({ server }) => server))].map((server) => {
    const own = tools.filter((tool) => tool.server === server).slice(0, TOOLS_NAMED);
    const sample = own.find(({ readOnly }) => readOnly) ?? own[0];
    return `- ${server}: ${sample ? summaryOf(sample) : ''} (${own.map(({ label }) => inWords(label)).join(', ')})`;
  });
  return check(
    `An assistant has these services:\n${lines.join('\n')}\n\nIt was told: ${instruction.slice(0, INSTRUCTION_CHARACTERS)}\n\n` +
      "Name the service that most likely holds the answer to the user's message, or does what it asks.",
    ([earlier, message]) => withEarlier(earlier, `Message: ${message}`),
    [],
  );
}

export function whichTool(tools: readonly ListedTool[]): Check<Said> {
  const lines = tools.map((tool) => `- ${tool.label}: ${summaryOf(tool)}`);
  return check(
    `Name the action that the user's command calls for, or "other" if it is none of these.\n${lines.join('\n')}\n- other: Something else.`,
    ([earlier, message]) => withEarlier(earlier, `Command: ${message}`),
    [],
  );
}

/** For a folder that has just been listed. */
export const WHICH_ENTRY = check<[said: Said, folder: string, entries: string[]]>(
  `Name the entry of the folder that must be opened to serve the user. Answer "${NO_ENTRY}" if the list of names is all that they want, or if no entry fits.`,
  ([[earlier, message], folder, entries]) =>
    withEarlier(earlier, `User: ${message}\nFolder ${folder}: ${entries.join(', ')}`),
  [
    [[[undefined, 'What is the code for the gate?'], 'home', ['pack.md', 'gate.md', 'photos']], 'gate.md'],
    [[[undefined, 'Which photos do I have?'], 'photos', ['beach.jpg', 'dog.jpg']], NO_ENTRY],
    [[[undefined, 'How much was the taxi receipt?'], 'home', ['pack.md', 'receipts', 'photos']], 'receipts'],
    [[[undefined, 'Start a new note about the party.'], 'home', ['pack.md', 'gate.md']], NO_ENTRY],
    [[[undefined, 'Add a map to my packing list.'], 'home', ['gate.md', 'pack.md', 'photos']], 'pack.md'],
    [[[undefined, 'What files have I got?'], 'home', ['pack.md', 'gate.md']], NO_ENTRY],
  ],
);
