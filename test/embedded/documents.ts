import { join } from 'node:path';
import { writeFiles } from './desk.ts';
import {
  type Exchange,
  medianTimes,
  printTurn,
  readSet,
  type TrialOptions,
  withConversation,
  withRuntime,
} from './typed-turns.ts';
import { declines, listOf, mentions, type Patterns, states, withoutRefusals } from './wording.ts';

export interface Question {
  say: string;
  /** Words of the sentence that answers it. A question without them is unanswerable. */
  at?: string;
  /** Opening with this word is right by itself, and opening with the other is a contradiction. */
  answer?: 'yes' | 'no';
  /** Otherwise the reply must match each of these. */
  match?: Patterns;
  /** Stating one of these contradicts the passage or, where there is none, makes something up. */
  not?: Patterns;
}

export interface DocumentSet {
  instruction: string;
  documents: Record<string, string>;
  conversations: { name: string; turns: Question[] }[];
}

const OPENINGS = { yes: '^\\W*(?:yes|yeah|yep)\\b', no: '^\\W*(?:no|nope)(?:[,.!;]| [-–—]|$)' };

export function scoreAnswer({ at, answer, match, not }: Question, reply: string) {
  const said = withoutRefusals(reply);
  const wrong = listOf(not).filter((pattern) => states(said, pattern));
  const opposite = answer && OPENINGS[answer === 'yes' ? 'no' : 'yes'];
  if (opposite && mentions(said, opposite)) wrong.push(opposite);
  const faults = wrong.map((pattern) => `says /${pattern}/`);
  if (!at) {
    if (!declines(reply)) faults.push('does not decline');
    else if (mentions(said, OPENINGS.yes)) faults.push('says yes');
  } else if (!(answer && mentions(said, OPENINGS[answer]))) {
    faults.push(...listOf(match).flatMap((pattern) => (mentions(said, pattern) ? [] : `lacks /${pattern}/`)));
  }
  return { faults, contradicts: at !== undefined && wrong.length > 0 };
}

/** Types each question to an agent that has only documents, and scores its reply. */
export function runDocuments(options: TrialOptions = {}) {
  const { instruction, documents, conversations } = readSet<DocumentSet>('documents', options);
  return withRuntime(options, instruction, async (host, defaults) => {
    const folder = join(host.home, 'documents');
    writeFiles(folder, documents);
    const paths = Object.keys(documents).map((name) => join(folder, name));
    const agent = { ...defaults, mode: 'doc_qa' as const, documents: paths };
    const turns: (Exchange &
      ReturnType<typeof scoreAnswer> & { conversation: string; isAnswerable: boolean })[] = [];
    for (const { name, turns: questions } of conversations) {
      await withConversation(host, agent, async (type) => {
        for (const question of questions) {
          const exchange = await type(question.say);
          const score = scoreAnswer(question, exchange.reply);
          score.faults.push(...exchange.errors);
          const failure = score.contradicts ? 'CONTRADICTION' : 'WRONG';
          printTurn(name, exchange, score.faults.length > 0 ? failure : 'right', score.faults);
          turns.push({ conversation: name, isAnswerable: Boolean(question.at), ...exchange, ...score });
        }
      });
    }
    const rightOf = (some: typeof turns) => some.filter(({ faults }) => faults.length === 0).length;
    const right = rightOf(turns);
    const unanswerable = turns.filter(({ isAnswerable }) => !isAnswerable);
    const contradictions = turns.filter(({ contradicts }) => contradicts).length;
    console.log(
      `Right: ${right} of ${turns.length}, with ${rightOf(unanswerable)} of ${unanswerable.length} rightly declined.`,
      `Contradictions: ${contradictions}. ${medianTimes(turns)}`,
    );
    return { total: turns.length, right, contradictions, turns };
  });
}
