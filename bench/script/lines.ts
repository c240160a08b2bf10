import { readFileSync } from 'node:fs';
import { wordsOf } from '../../src/base/words.ts';

export const INSTRUCTION = 'You are a helpful voice assistant. Answer in one or two short sentences.';

/** The scripted model answers the utterance at each place in the corpus with the reply at that place. */
export const REPLIES = readFileSync(new URL('replies.txt', import.meta.url), 'utf8')
  .trim()
  .split('\n');

/** Its reply to part of a sentence, which never counts as the answer. It is no quicker to voice than the others. */
export const PUZZLED = 'I only caught part of what you said, so could you say it again?';

/** What the synthetic voices say. */
export const REQUESTS = [
  'What time does the museum open tomorrow?',
  'Will it rain in Lisbon today?',
  'I want to know where my order is.',
  'How do I get to the gallery?',
  'Find me a room for next weekend.',
  'How much does the team plan cost?',
  'Show me the margin on that product.',
  'When does the next train leave?',
  'Am I free on Friday afternoon?',
  'The door on the second floor is broken.',
  'Can I change my delivery address?',
  'Do children need a ticket?',
  'Tell me where I should start.',
  'Has the last invoice been paid?',
  'Please look up my booking.',
  'Which colour do most people choose?',
  'Explain how to reset the router.',
  'What will our revenue be in June?',
  'Is the pharmacy open on Sunday?',
  'Check whether I have any messages.',
  'Why are there two tides a day?',
  'How many of these are in stock?',
];

export const TOOL = {
  name: 'look_up',
  description: 'Looks up a topic in the records.',
  inputSchema: { type: 'object', properties: { topic: { type: 'string' } }, required: ['topic'] },
};
export const TOOL_RESULT = 'The records have one entry on this topic.';

/** Whether `spoken` opens as `reply` does. An acknowledgement does not. */
export function opens(reply: string, spoken: string): boolean {
  const [expected, words] = [wordsOf(reply), wordsOf(spoken).slice(0, 3)];
  return words.length > 0 && words.every((word, index) => word === expected[index]);
}
