import { NAMES_IDENTIFIER } from './english/written-forms.ts';
import type { Reading, TextReader } from './text-reader.ts';

// Lengths are in Latin letters, of which a voice says about fifteen a second.
/** A clause this long lasts until the next phrase has been written and voiced. */
const SHORTEST_CLAUSE = 12;
/** About four words. From here, a first clause is also cut where a new clause or phrase opens. */
const LONG_ENOUGH = 19;
/** A later sentence is cut at a clause only when it is this long, or so much longer than the speech ahead of it. */
const LONG_SENTENCE = 160;
const LONG_SENTENCE_RATIO = 6;
const LONGEST_PHRASE = 240;

const words = (list: string) => new Set(list.split(/\s+/));

const CONJUNCTIONS =
  words(`and but or because although though unless until while whereas when whenever where if
  which since before after und aber oder weil wenn dass et mais parce lorsque pero porque cuando aunque perché
  quando maar omdat но потому если когда чтобы लेकिन क्योंकि और لكن ولكن لأن`);
const PREPOSITIONS = words('at by during for from in near on through under with within without');
/** Verbs that make one idea with a preposition, as in "get in" and "depends on". */
const BOUND_VERB =
  /^(get|got|go|goes|come|came|log|sign|check|turn|switch|put|take|fill|carr(y|ie)|hold|look|wait|ask|depend|rel(y|ie)|count|base|deal|work|drop|stand|bring|it|them)(s|d|ed|ing)?$/;
/** Words that lean on the next one, as in "even if", "in which" and "two hundred and five". */
const LEANING =
  words(`a an the even only just as right ever not and or but of to is are was were be shortly soon
  long minutes hours days weeks hundred thousand million one two three four five six seven eight nine ten`);
/** Abbreviations that something always follows. */
const TITLES =
  words(`mr mrs ms mx dr prof st mt sr sra srta rev hon gen capt lt sgt col gov sen rep pres supt revd cllr assoc asst ref messrs mme mlle
  hr fr dott sig e.g i.e vs cf approx ca incl excl z.b d.h bzw ggf evtl inkl vgl nr ул им डॉ`);
/** Abbreviations that may also end a sentence. Those with no vowel, or with points inside, need no listing. */
const ABBREVIATIONS =
  words(`etc inc co corp dept govt ave apt ste rte ea chap para art appt acct no nos vol fig tel ext max min sec oz in mi est esp misc
  jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed thu thur thurs fri sat sun al usw env ej pág`);
/** A German ordinal is a number and a point, as in "am 3. März". */
const BEFORE_ORDINAL = words('am im vom zum zur beim der die das dem den des ab bis');

const SENTENCE_MARK = /[.!?…。！？｡؟۔।॥։።။។]/;
const CLAUSE_MARK = /[,;:—–，、；：،؛፣]/;
/** Marks that no space need follow. */
const SELF_SPACED = /[。！？｡，、；：—।॥]/;
const OPENER = /[("“„«‘「『（【]/;
const TRAILER = /[.!?…。！？؟)"'”“’»」』）】]/;
const SYLLABIC = /[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/;
/** Thai and Lao put a space where other scripts put a comma. */
const SPACE_IS_COMMA = /[\u0e00-\u0eff]/;

interface Pause {
  end: number;
  endsSentence: boolean;
}

/** How long `text` takes to say, in Latin letters. */
export function spokenLength(text: string): number {
  let length = 0;
  for (const char of text) length += SYLLABIC.test(char) ? 3 : 1;
  return length;
}

/** The length of the next phrase of clean text, when speech of length `ahead` has gone before it. */
export function* phraseEnd(text: TextReader, ahead: number): Reading<number> {
  const hurried = ahead < SHORTEST_CLAUSE;
  const shortestClause = hurried ? SHORTEST_CLAUSE : Math.min(ahead * LONG_SENTENCE_RATIO, LONG_SENTENCE);
  let length = 0;
  let enclosed = false;
  let lastClause = 0;
  let lastSpace = 0;
  let at = 0;
  for (; length < LONGEST_PHRASE; at++) {
    const char = yield* text.peek(at);
    if (!char || char === '\n') return at;
    length += spokenLength(char);
    enclosed ||= OPENER.test(char);
    const pause = yield* pauseAt(text, at, hurried && !enclosed);
    if (pause && (pause.endsSentence || length >= shortestClause)) return pause.end;
    if (pause) lastClause = pause.end;
    if (char !== ' ') continue;
    lastSpace = at;
    if (length <= (hurried ? LONG_ENOUGH : LONG_SENTENCE)) continue;
    // Only the words before a code show that it is no amount, so they stay in its phrase.
    if (NAMES_IDENTIFIER.test(text.seen(0, at))) continue;
    if (yield* opensClause(text, at, hurried)) return at;
  }
  const fallback = [lastClause, lastSpace].find((end) => end > at / 4);
  return fallback ?? (yield* text.runEnd(/[\p{M}\udc00-\udfff]/u, at, 8));
}

/** The pause that the character at `at` makes, if any. */
function* pauseAt(text: TextReader, at: number, atOnce: boolean): Reading<Pause | undefined> {
  const mark = text.seen(at, at + 1);
  if (mark === ' ')
    return SPACE_IS_COMMA.test(text.seen(at - 1, at)) ? { end: at, endsSentence: false } : undefined;
  const endsSentence = SENTENCE_MARK.test(mark);
  if (!endsSentence && !CLAUSE_MARK.test(mark)) return undefined;
  const before = text.seen(at - 2, at);
  // After a word, nothing that could follow changes what these marks mean.
  if (atOnce && !/[.:–…]/.test(mark) && /^[\p{L}\p{M}]{2}$/u.test(before))
    return { end: at + 1, endsSentence };

  const end = yield* text.runEnd(SELF_SPACED.test(mark) ? /[！？)"”’」』）】]/ : TRAILER, at + 1, 8);
  const gap = yield* text.peek(end);
  if (!gap || gap === '\n') return { end, endsSentence };
  if (gap !== ' ' && !SELF_SPACED.test(mark)) return undefined;
  const next = gap === ' ' ? end + 1 : end;
  // "March 4, 2027", "9 – 5", "Mon – Fri" and "PIN: 4821" are each one thing.
  if (!endsSentence) {
    const joins =
      /\d ?$/.test(before) || mark === '–' || (mark === ':' && NAMES_IDENTIFIER.test(text.seen(0, at)));
    const following = mark === ',' || mark === ';' ? /\d/ : /[\d+(A-Z]/;
    return joins && following.test(yield* text.peek(next)) ? undefined : { end, endsSentence };
  }
  if (mark === '.' && !(yield* pointEndsSentence(text, at, next))) return undefined;
  // `"Ready?" she asked` and "well… perhaps" go on.
  const goesOn = (end > at + 1 || mark === '…') && /\p{Ll}/u.test(yield* text.peek(next));
  return { end, endsSentence: !goesOn };
}

function* pointEndsSentence(text: TextReader, at: number, next: number): Reading<boolean> {
  const [word, previous] = wordsBefore(text, at);
  const lower = word.toLowerCase();
  if (TITLES.has(lower)) return false;
  if (/^\d{1,2}$/.test(word) && BEFORE_ORDINAL.has(previous.toLowerCase())) return false;
  // Initials, as in "J. R. Oak", "U.S. Navy" and "z. B.".
  if (/^(\p{Lu}\.)*\p{L}$/u.test(word) && !SYLLABIC.test(word) && word !== 'I') return false;
  const mayBeShortened = ABBREVIATIONS.has(lower) || /\p{L}\.|^[^aeiouy]{0,4}$/u.test(lower);
  if (!mayBeShortened) return true;
  const following = yield* text.peek(next);
  return !/\p{Ll}/u.test(following) && (/\d/.test(word) || !/\d/.test(following));
}

/** Whether a speaker could pause at the space at `at`, for the sake of the word after it. */
function* opensClause(text: TextReader, at: number, orPhrase: boolean): Reading<boolean> {
  const previous = wordsBefore(text, at)[0].toLowerCase();
  // At the end of a phrase, an abbreviation's dot would be read as a full stop.
  if (previous.endsWith('.')) return false;
  if (LEANING.has(previous) || CONJUNCTIONS.has(previous) || PREPOSITIONS.has(previous)) return false;
  const end = yield* text.runEnd(/[\p{L}\p{M}]/u, at + 1, 12);
  const word = text.seen(at + 1, end);
  if (!CONJUNCTIONS.has(word) && !(orPhrase && PREPOSITIONS.has(word) && !BOUND_VERB.test(previous)))
    return false;
  const joinsPair = /^(and|or)$/.test(word) && /\d$|\b(between|both|either)\b/i.test(text.seen(0, at));
  return !joinsPair && (yield* text.peek(end)) === ' ';
}

/** The word that ends at `at`, and the one before it. */
function wordsBefore(text: TextReader, at: number): [string, string] {
  const found = text.seen(at - 30, at).split(/[^\p{L}\p{M}\p{N}.'’°]+/u);
  return [found.at(-1) ?? '', found.at(-2) ?? ''];
}
