import { CHAT, CHOICE, resultText, SPEECH_OPENING, type Turn } from './turns.ts';

const user = (text: string): Turn => ({ role: 'user', text });
const says = (text: string): Turn => ({ role: 'assistant', text: SPEECH_OPENING + text });
const calls = (call: string): Turn => ({ role: 'assistant', text: `${CHOICE} ${call}` });

function system(instruction: string, tools: readonly string[]): Turn {
  const chat = `- ${CHAT}(): Just talk. For small talk, general knowledge, and whatever no other tool does.`;
  const rule = 'Begin each reply by naming the one tool that does what the user wants.';
  return { role: 'system', text: `${instruction}\n\nTools:\n${[...tools, chat].join('\n')}\n\n${rule}` };
}

/** A conversation of its own, with made-up tools, so that the model does not take them for the real ones. */
const EXAMPLE: Turn[] = [
  system('You are a station guide.', [
    '- show_map(): Show a map of the town.',
    '- find_train(to: string): Find the next train.',
    '- convert_money(amount: number, to: string): Convert dollars to another currency.',
  ]),
  user('Hi there!'),
  says('Hello! How can I help?'),
  user("I'm lost. Where is everything?"),
  calls('show_map {}'),
  user(resultText({ ok: true, text: "[An image is now shown on the user's screen: The Old Town]" })),
  says('Here it is on your screen: The Old Town.'),
  user('I took a lovely train trip last year.'),
  says('That sounds wonderful!'),
  user('Can you convert some money?'),
  says('Of course. How much, and to which currency?'),
  user('Fifty dollars to yen.'),
  calls('convert_money {"amount": 50, "to": "yen"}'),
  user(resultText({ ok: true, text: '50 dollars is 7,400 yen.' })),
  says('Fifty dollars is 7,400 yen.'),
  user('What is a currency?'),
  says('It is the money that a country uses.'),
  user('Tell me an interesting fact.'),
  says('An octopus has three hearts.'),
  user('Can I still get to Leeds?'),
  calls('find_train {"to": "Leeds"}'),
  user(resultText({ ok: false, text: 'The timetable did not answer.' })),
  says("Sorry, that didn't work. The timetable did not answer."),
];

/** All that comes before the conversation. `tools` has one line for each. `greets` if the model speaks first. */
export function briefing(instruction: string, tools: readonly string[], greets: boolean): Turn[] {
  const hello = user('Hi.');
  if (tools.length === 0) return [{ role: 'system', text: instruction }, ...(greets ? [hello] : [])];
  // The choice of tool is much less sure in a conversation's first turn, so a greeting takes that place.
  const greeting = greets ? [hello] : [hello, says('Hello!')];
  return [...EXAMPLE, system(`A new conversation begins. ${instruction}`, tools), ...greeting];
}
