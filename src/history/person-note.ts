import type { PersonChange } from '../protocol/events.ts';
import type { Fact } from './facts.ts';

const NOTES: Partial<Record<PersonChange, string>> = {
  joined: 'A member of staff has taken over the conversation.',
  released: 'The member of staff has handed the conversation back to you.',
  vanished: 'The member of staff has gone without a word, so you are answering again.',
  nobody_came: 'No member of staff came. The user has been told so.',
};

/** What the model is told of a person's part in the conversation. */
export function personNote(fact: Fact): string | undefined {
  if (fact.type === 'person_changed') return NOTES[fact.change];
  if (fact.type !== 'announced' || fact.by !== 'person') return undefined;
  return `The member of staff said to the user: ${JSON.stringify(fact.text)}`;
}
