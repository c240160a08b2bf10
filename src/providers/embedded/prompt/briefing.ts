import { assistant, missing, OWN_CHOICES, opening, resultText, type Turn, user } from './turns.ts';

const says = (text: string) => assistant(opening('say') + text);
const declines = (choice: string) => assistant(opening(choice).trim());
const calls = (tool: string, values: string) => assistant(opening(tool) + values);
const result = (text: string, ok = true) => user(resultText({ ok, text }));

function system(instruction: string, tools: readonly string[]): Turn {
  const own = Object.entries(OWN_CHOICES).map(([label, description]) => `- ${label}: ${description}`);
  const rules =
    'Begin each reply by naming the one tool for the next step. Only a tool can do or look up anything. ' +
    'Write null for each value that the user did not give, or does not want.';
  return {
    role: 'system',
    text: `${instruction}\n\nTools:\n${tools.join('\n')}\nAlso:\n${own.join('\n')}\n\n${rules}`,
  };
}

/** A conversation of its own, with made-up tools, so that the model does not take them for the real ones. */
export const EXAMPLE: Turn[] = [
  system("You are a hotel's guide.", [
    '- book_taxi(to: string, car?: "small"|"large"|"electric", extra?: "child seat"|"roof rack"): Book a taxi.',
    '- search_guests(query: string): Search the guest book.',
    '- list_directory(path: string): List the files in a folder.',
    '- read_file(path: string): Read a file.',
    '- write_file(path: string, content: string): Create a file, or replace all of its text.',
  ]),
  user('Do you have electric taxis?'),
  says('Yes, a taxi can be small, large or electric.'),
  user('Can I get a taxi with a roof rack?'),
  calls('book_taxi', '{"to": null, "car": null, "extra": "roof rack"}'),
  missing('to'),
  says('Where would you like to go?'),
  user('The zoo. A big one, and forget the roof rack.'),
  calls('book_taxi', '{"to": "the zoo", "car": "large", "extra": null}'),
  result('Taxi 42 is booked.'),
  says("I've booked taxi 42 to the zoo."),
  user('Which room is Mr Ito in?'),
  calls('search_guests', '{"query": "Ito"}'),
  result('Ken Ito: room 12, leaves on Friday'),
  says('Ken Ito is in room 12.'),
  user('How old is he?'),
  declines('unknown'),
  user('Add a map to my packing list.'),
  calls('list_directory', '{"path": "."}'),
  result('pack.md\ngate.md'),
  calls('read_file', '{"path": "pack.md"}'),
  result('socks\nhat'),
  calls('write_file', '{"path": "pack.md", "content": "socks\\nhat\\nmap\\n"}'),
  result('Saved.'),
  says("I've added a map to your packing list."),
  user('What is the code for the gate?'),
  calls('read_file', '{"path": "gate.md"}'),
  result('Code: 5521'),
  says('The code is 5521.'),
  user('Print that.'),
  declines('cannot'),
  user('Never mind. I love castles.'),
  says('They are wonderful places to explore!'),
];

/** All that comes before the conversation. `tools` has one line for each. `greets` if the model speaks first. */
export function briefing(instruction: string, tools: readonly string[], greets: boolean): Turn[] {
  const hello = user('Hi.');
  // The choice of tool is much less sure in a conversation's first turn, so a greeting takes that place.
  const greeting = greets ? [hello] : [hello, says('Hello!')];
  return [...EXAMPLE, system(`A new conversation begins. ${instruction}`, tools), ...greeting];
}
