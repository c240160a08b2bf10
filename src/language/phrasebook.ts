import type { ApprovalChoice } from '../protocol/questions.ts';

/** The few words that Compere itself must say and understand. Phrases are compared by their words alone. */
export interface Phrasebook {
  language: string;
  /** None of these may read as consent, in case it comes back as an echo. */
  lines: {
    /** Said while a tool works. Some must be very short. */
    acknowledgements: string[];
    unclear: string;
    link: string;
    send: string;
    field(label: string): string;
    choice(label: string, options: string[]): string;
    /** Why a field is asked for, and why it cannot be skipped. */
    why: string;
    required: string;
    /** Why a field's value is not taken. The first `{}` is its label, and the second the limit. */
    atLeast: string;
    atMost: string;
    misfit: string;
    toolFailed: string;
    outcomeUnknown: string;
    modelFailed: string;
    /** The model failed after these changes were made. */
    doneBeforeFailure: string;
    noAnswer: string;
    personJoined: string;
    personLeft: string;
    nobodyCame: string;
    cannotDo: string;
    doNotKnow: string;
    stillRunning: string;
    /** After the person has refused a call. */
    notDone: string;
    cameBack(result: string): string;
  };
  claims: ClaimGrammar;
  consent: Record<ApprovalChoice, string[]> & {
    /** A yes that limits any other. */
    this_time: string[];
    /** A polite refusal, such as "I'm fine". */
    declining: string[];
    /** "That's okay", which agrees after a yes, declines with thanks, and alone may be either. */
    mild: string[];
    hesitation: string[];
    thanks: string[];
    /** These may stand beside a yes without making it unclear. */
    filler: string[];
    /** So may these, but not as the last words, since more is to come: "Okay, so". */
    leading: string[];
  };
  actions: ActionWords;
  forms: FormWords;
  /** Words on which a sentence rarely ends. */
  unfinished: string[];
  /** Endings after which more often follows than not. They are tried on the words, with single spaces between. */
  undecided?: RegExp[];
  /** Listening noises. */
  backchannel: string[];
}

export type ActionKind =
  | 'read'
  | 'search'
  | 'create'
  | 'add'
  | 'save'
  | 'change'
  | 'delete'
  | 'send'
  | 'book'
  | 'order'
  | 'pay'
  | 'cancel';

/** What the question before a call is made of. Each `{}` is filled in, in order. */
export interface ActionWords {
  ask(action: string, details: string[]): string;
  /** In each list, the first is how the verb is asked, and all are how a person may say it back. */
  verbs: Record<ActionKind, string[]>;
  replacing: string[];
  moving: string[];
  /** For a tool whose verb is not known. */
  use: string;
  warning: string;
  from: string;
  to: string;
  in: string;
  for: string;
  with: string;
  labelled: string;
  /** A switch that is false. */
  off: string;
  /** For one, for many and, where the language has the form, for a few. */
  lines: string[];
  words: string[];
  items: string[];
  nothing: string;
  /** Stands for a value that must not be read out. */
  hidden: string;
  /** Stands for the arguments that there was no room for. */
  more: string;
}

export interface FormWords {
  cancel: string[];
  skip: string[];
  back: string[];
  repeat: string[];
  /** Refuses to give this one value. */
  withhold: string[];
  why: string[];
  /** Small words that may stand around any of those: "I'd like to", "this one". */
  around: string[];
  /** Says that a link has been dealt with. */
  done: string[];
  /** Words that turn naming an option into something other than choosing it. */
  negations: string[];
  /** Labels of fields that take a whole sentence. */
  freeText: string[];
  /** Wishes that in such a field are its answer: "I changed my mind". */
  reasons: string[];
  /** How a question is known without its mark, and a sentence that is no name or number. Tried in lower case. */
  question: RegExp;
  aside: RegExp;
  /** How putting right an earlier answer begins. */
  correction: RegExp;
  /** What is said before and after a value: "Um, ", "my name is ", ", thanks". */
  noises: RegExp;
  leadIn: RegExp;
  leadOut: RegExp;
}

/** How a language says that something was done. Each pattern is tried on one clause, in lower case. */
export interface ClaimGrammar {
  done: RegExp[];
  promised: RegExp[];
  /** Before the verb, this denies it, or reports it as somebody else's word. */
  doubt: RegExp;
  condition: RegExp;
  /** A word such as "but", which starts a new clause even with no comma. */
  contrast: RegExp;
  /** Marks a clause as history, such as by its year. */
  fact: RegExp;
  /** Words that say nothing of what was done, or to what. */
  common: string[];
}

/** A list written as one string, with commas between its items. */
export function list(items: string): string[] {
  return items.trim().split(/\s*,\s*/);
}

/** A pattern that matches any item of such a list. Only a comma with a space after it ends an item. */
export function anyOf(items: string): string {
  return `(?:${items.trim().split(/,\s+/).join('|')})`;
}

/** Matches between spaces, since `\b` knows no accented letters. */
export function wholeWords(pattern: string): RegExp {
  return new RegExp(`(?<!\\S)(?:${pattern})(?!\\S)`);
}

export function either(language: string, options: string[]): string {
  return new Intl.ListFormat(language, { type: 'disjunction' }).format(options);
}

export function all(language: string, items: string[]): string {
  return new Intl.ListFormat(language, { type: 'conjunction' }).format(items);
}

/** Fills each `{}` in one pass, so that braces in a value stay text. */
export function fill(template: string, ...values: string[]): string {
  return template.replaceAll('{}', () => values.shift() ?? '');
}

export function counted(
  { language }: Phrasebook,
  [one = '', many = one, few = many]: string[],
  count: number,
): string {
  const isFew = new Intl.PluralRules(language).select(count) === 'few';
  return fill(count === 1 ? one : isFew ? few : many, String(count));
}

/** Matches an item of the list as the first words of a text, with the spaces and commas after it. */
export function opening(items: string, repeat: '' | '+' = ''): RegExp {
  return new RegExp(`^[¿¡]?(?:${anyOf(items)}(?:[\\s,.:!?]+|$))${repeat}`, 'i');
}
