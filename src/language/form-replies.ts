import { wordsOf } from '../base/words.ts';
import type { Field } from '../protocol/questions.ts';
import { readConsent } from './consent.ts';
import type { Phrasebook } from './phrasebook.ts';
import { isOneOf, isPartOf, phrasesIn } from './phrases.ts';

const WISHES = ['cancel', 'withhold', 'back', 'skip', 'repeat'] as const;
/** So few of the small words may be a name: "Will", "Can Do". */
const WORDS_IN_A_NAME = 2;
/** Longer than this, a text is an answer, since every wish and question here is short. */
const LONGEST_REMARK = 300;
/** Forms are often labelled in English, whatever the agent speaks. */
const FREE_TEXT =
  /\b(?:message|comments?|notes?|reason|question|description|details|feedback|requests?|instructions|query|search|title|subject|problem|issue|text|body|content|summary)\b/i;

/** What is said about a form, and not as a value for it. */
export type Remark = (typeof WISHES)[number] | 'question' | 'decline' | 'unclear';

/** A wish such as "Can we skip this one?", in which every other word is a small one. */
export function readWish(text: string, book: Phrasebook): (typeof WISHES)[number] | undefined {
  const found = formPhrasesIn(text, book);
  if (found.some(({ meaning }) => !meaning)) return undefined;
  return WISHES.find((wish) => found.some(({ meaning }) => meaning === wish));
}

/** Whether a link has been dealt with: "Okay, I'm done now". */
export function saysDone(
  text: string,
  { forms: { done }, consent: { once, filler, leading, thanks } }: Phrasebook,
): boolean {
  const meanings = phrasesIn(text, { done, once, filler, leading, thanks }).map(({ meaning }) => meaning);
  return meanings.includes('done') && !meanings.includes(undefined);
}

/** Undefined if the words may be the field's value. */
export function readRemark(text: string, field: Field, book: Phrasebook): Remark | undefined {
  const { forms } = book;
  if (text.length > LONGEST_REMARK) return undefined;
  if (field.options?.some(({ label }) => isOneOf(text, [label]))) return undefined;
  // Its label is a small word too: "Why do you need my name?"
  const found = formPhrasesIn(text, book, [field.label, ...wordsOf(field.label)]);
  const isAboutForm = found.every(({ meaning }) => meaning);
  const isFree = isFreeText(field, book);
  const wishes = found.filter(({ words }) => !isFree || !isOneOf(words.join(' '), forms.reasons));
  const wish = WISHES.find((each) => wishes.some(({ meaning }) => meaning === each));
  // "My name is Skip."
  if (wish === 'skip' && fieldNamedIn(text, [field], book)) return undefined;
  if (wish && isAboutForm) return wish;
  if (field.type === 'text' && !isFree) {
    // "Forget it, this takes too long."
    if (readWish(text.split(/[,，、]/)[0] ?? '', book) === 'cancel') return 'cancel';
    if (isProperName(text, field, book)) return undefined;
  }

  const opening = text.replace(forms.noises, '').toLowerCase().replaceAll('’', "'");
  const isQuestion = forms.question.test(opening);
  if (isQuestion && (isAboutForm || (!isFree && field.type === 'text'))) return 'question';
  // "Why two?" gives no number, but "Can I have two?" does.
  if (isQuestion && !isFree && forms.why.some((why) => isPartOf(why, text))) return 'question';
  if (field.type !== 'text') return undefined;

  if (isRefusal(text, book) && wishes.length === found.length) return 'decline';
  if (isFree) return isOneOf(text, book.consent.hesitation) ? 'unclear' : undefined;
  // A bare "okay" or "hold on" is no value.
  if (wordsOf(text).length > 0 && !readConsent(text, book).saidMore) return 'unclear';
  if (isAboutForm && wordsOf(text).length > WORDS_IN_A_NAME) return 'unclear';
  return forms.aside.test(opening) || isSentence(text, field, book) ? 'unclear' : undefined;
}

/** Capitals after the first word show that "How Lee" and "This is Will" are names. */
function isProperName(text: string, field: Field, book: Phrasebook): boolean {
  const value = readText(text, field, book);
  const isCapitalised = value.split(/\s+/).every((word) => /^\p{Lu}\p{Ll}/u.test(word));
  return isCapitalised && !/[?？]/.test(text) && /\s\p{Lu}/u.test(text) && !/^\S+[,.]\s/.test(value);
}

/** Whether what would be the value still reads as talk: it has many small words, or is a name with no capital. */
function isSentence(text: string, field: Field, book: Phrasebook): boolean {
  const value = readText(text, field, book);
  const isLowerCase = /^\p{Lu}/u.test(text) && /^[\p{Ll}\s'’]+$/u.test(value);
  if (isLowerCase && /^(?:(?:first|last|full|your) )?name$/i.test(field.label)) return true;
  const words = value.split(/\s+/);
  const small = words.filter((word) => /^\p{Ll}|^I\b/u.test(word) && isOneOf(word, book.forms.around));
  return small.length > WORDS_IN_A_NAME;
}

export function isRefusal(text: string, book: Phrasebook): boolean {
  const { choice, saidMore } = readConsent(text, book);
  return choice === 'deny' && !saidMore;
}

/** A text field's value, without the sentence around it: "My name is Sam." gives "Sam". */
export function readText(text: string, field: Field, book: Phrasebook): string {
  const { noises, leadIn, leadOut } = book.forms;
  // Recognisers end even a single name with a mark.
  if (isFreeText(field, book)) return text.replace(/^([^.]+)\.$/, '$1');
  const whole = text.trim().replace(/(?<!\.\p{L})[.!?。！？]$/u, '');
  if (whole.length > LONGEST_REMARK) return whole;
  return whole.replace(noises, '').replace(leadIn, '').replace(leadOut, '').trim() || whole;
}

/** The field whose label stands in the sentence around a value, as in "My name is Pam". */
export function fieldNamedIn(text: string, fields: Field[], { forms }: Phrasebook): Field | undefined {
  const lead = forms.leadIn.exec(text.slice(0, LONGEST_REMARK).replace(forms.noises, ''))?.[0] ?? '';
  return fields.find(({ label }) => isPartOf(label, lead));
}

function isFreeText({ name, label, type, format }: Field, { forms }: Phrasebook): boolean {
  if (type !== 'text' || format) return false;
  const called = `${name.replaceAll('_', ' ')} ${label}`;
  return FREE_TEXT.test(called) || forms.freeText.some((word) => isPartOf(word, called));
}

function formPhrasesIn(text: string, { forms, consent }: Phrasebook, label: string[] = []) {
  const { cancel, withhold, back, skip, repeat, why, around } = forms;
  const { filler, leading, thanks, once } = consent;
  return phrasesIn(text, {
    cancel,
    withhold,
    back,
    skip,
    repeat,
    why,
    around,
    filler,
    leading,
    thanks,
    once,
    label,
  });
}
