import type { ApprovalChoice } from '../protocol/questions.ts';

/** The few words that Compere itself must say and understand. Phrases are compared by their words alone. */
export interface Phrasebook {
  /** None of these may read as consent, in case it comes back as an echo. */
  lines: {
    /** Said while a tool works. Some must be very short. */
    acknowledgements: string[];
    approval(tool: string): string;
    unclear: string;
    link: string;
    send: string;
    field(label: string): string;
    choice(label: string, options: string[]): string;
    toolFailed: string;
    outcomeUnknown: string;
    modelFailed: string;
    noAnswer: string;
    cannotDo: string;
    doNotKnow: string;
  };
  claims: ClaimGrammar;
  /** A `filler` may stand beside a yes without making it unclear. `this_time` is a yes that limits any other. */
  consent: Record<ApprovalChoice | 'this_time' | 'filler', string[]>;
  forms: {
    cancel: string[];
    skip: string[];
    /** Says that a link has been dealt with. */
    done: string[];
    /** Words that turn naming an option into something other than choosing it. */
    negations: string[];
  };
  /** Words on which a sentence rarely ends. */
  unfinished: string[];
  /** Endings after which more often follows than not. They are tried on the words, with single spaces between. */
  undecided?: RegExp[];
  /** Listening noises. */
  backchannel: string[];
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
