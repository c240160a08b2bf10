import { en } from '../../../language/books/en.ts';
import { claimsAction, promisesAction } from '../../../language/claims.ts';
import type { Judge } from '../decoding/judge.ts';
import { namesIn, unfoundedDetails } from '../evidence/details.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { bearingOn, recordOf, type Step } from '../evidence/facts.ts';
import { subjectTerms, textsIn, Vocabulary } from '../evidence/words.ts';
import { entriesIn, namedBy } from '../planning/stores.ts';
import { FOLLOWS, KIND_OF_REPLY } from '../prompt/checks.ts';

/** How sure the model must be that a sentence is true by its record. A fresh result is seldom misread. */
const SHOWN = { action: 0.5, result: 0.25, other: 0.6 };
/** An answer to a question is more often a fact in disguise. */
const ONLY_CHAT = { answer: 0.9, other: 0.7 };
const LEAST_SHARED = 0.5;
const FIRST_PERSON = /^\W*(?:\w+, )?(?:I|we)\b/i;
const ABOUT_THE_PAST = /^\W*(?:and |so )?(?:did|have|has|was|were|is|what|which)\b/i;
/** Words for any change at all. */
const REPORTING =
  'added changed created made noted saved updated written edited removed taken put set done called named new text message file list';
const DEED =
  /(?:\b(?:I|we)(?:['’]ve| have)?|\b(?:been|was|were)) (?:(?:\w+ly|now|just|also) )*(\w+(?:ed|en|nt|id|ght))\b/gi;
const VERDICT = /^\W*(?:yes|no)\b/i;
const NEGATION = /\b(?:no|not|never|none|nothing|cannot|except)\b|n['’]t\b/i;

/** Why a sentence may not be said: it tells of an action that did not happen, or of a fact that nothing gave. */
export type Objection = 'action' | 'fact';

export async function objectionTo(
  text: string,
  evidence: Evidence,
  judge: Judge,
): Promise<Objection | undefined> {
  const sentence = text.trim();
  if (promisesAction(sentence, en)) return 'action';
  if (claimsAction(sentence, en) && !(await wasDone(sentence, evidence, judge))) return 'action';
  if (unfoundedDetails(sentence, evidence).length > 0) return 'fact';
  if (claimsAction(sentence, en) || /[?:]$/.test(sentence)) return undefined;
  if (!VERDICT.test(sentence) && subjectTerms(sentence).length === 0) return undefined;
  const isFounded = evidence.steps.length > 0 ? reportsResult : followsFromBefore;
  return (await isFounded(sentence, evidence, judge)) ? undefined : 'fact';
}

async function wasDone(
  sentence: string,
  { steps, earlierSteps, latest, request, hasSeveralParts }: Evidence,
  judge: Judge,
): Promise<boolean> {
  // "Did you save it?" may be answered from an earlier call. "Save this too" may not.
  const done = [...(ABOUT_THE_PAST.test(latest) ? earlierSteps : []), ...steps].filter(({ acted }) => acted);
  // "Your parcel has been sent" may be what a look-up found.
  const found = FIRST_PERSON.test(sentence) ? [] : steps.filter(({ ok, acted }) => ok && !acted);
  const records = [...found, ...done].slice(-3).map((step) => recordOf(step, sentence));
  if (records.length === 0 || namesUntouchedFile(sentence, [...earlierSteps, ...steps], done)) return false;
  // The model would say "renamed" or "sent" of whichever call it made, and would agree when asked.
  const deeds = new Vocabulary([...records, ...done.map(({ description }) => description), REPORTING]);
  if (![...sentence.matchAll(DEED)].every(([, verb = '']) => deeds.holds(verb))) return false;
  // The call was checked against the request, so it may be told in the request's words, unless that had two parts.
  const isWhole = steps.at(-1)?.acted && !hasSeveralParts;
  if (new Vocabulary([...records, ...(isWhole ? [request, REPORTING] : [])]).holds(sentence)) return true;
  return (await judge.chance(FOLLOWS, [records.join('\n'), sentence], 'true')) >= SHOWN.action;
}

/** "Added to your choir list" is false if there is such a file, and the change was made elsewhere. */
function namesUntouchedFile(sentence: string, steps: readonly Step[], done: readonly Step[]): boolean {
  const files = namedBy(
    sentence,
    entriesIn(steps).filter(({ isFolder }) => !isFolder),
  );
  const changed = done.flatMap((step) => [step.text, ...textsIn(step.arguments)]).join('\n');
  return done.length > 0 && files.length > 0 && namedBy(changed, files).length === 0;
}

async function reportsResult(sentence: string, { steps, latest }: Evidence, judge: Judge): Promise<boolean> {
  const record = steps
    .slice(-1)
    .map((step) => recordOf(step, `${latest} ${sentence}`))
    .join('');
  const mayReverse = VERDICT.test(sentence) || NEGATION.test(`${sentence} ${record}`);
  const results = new Vocabulary([record, ...steps.map((step) => step.text)]);
  if (!mayReverse && results.holds(sentence)) return true;
  if ((await judge.chance(FOLLOWS, [record, sentence], 'true')) >= SHOWN.result) return true;
  return (await judge.chance(KIND_OF_REPLY, [latest, sentence], 'fact')) < 0.5;
}

async function followsFromBefore(sentence: string, evidence: Evidence, judge: Judge): Promise<boolean> {
  const { latest, facts, earlierSteps } = evidence;
  const chanceOf = (kind: string) => judge.chance(KIND_OF_REPLY, [latest, sentence], kind);
  if (
    !answersOfTheWorld(sentence, latest) &&
    (await chanceOf('chat')) > (latest.includes('?') ? ONLY_CHAT.answer : ONLY_CHAT.other)
  )
    return true;
  // It refuses before it has tried its tools.
  if ((await chanceOf('refusal')) > 0.5) return false;
  const subject = `${latest} ${sentence}`;
  const record = bearingOn(subject, [
    ...earlierSteps.map((step) => recordOf(step, subject)).reverse(),
    ...facts,
  ]);
  // With few words in common, the model could only guess.
  const claim = subjectTerms(sentence).length > 0 ? sentence : latest;
  if (new Vocabulary([record]).shareOf(claim) < LEAST_SHARED) return false;
  return (await judge.chance(FOLLOWS, [record, sentence], 'true')) >= SHOWN.other;
}

/** An answer about what was asked is a fact, however chatty, unless the question was about the presenter. */
function answersOfTheWorld(sentence: string, said: string): boolean {
  if (!said.includes('?')) return false;
  if (namesIn(said).some((name) => sentence.includes(name))) return true;
  const asked = subjectTerms(said);
  return !/\byour?\b/i.test(said) && subjectTerms(sentence).some((term) => asked.includes(term));
}
