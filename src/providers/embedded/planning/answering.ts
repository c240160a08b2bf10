import { posix } from 'node:path';
import type { Step } from '../evidence/facts.ts';
import { isEmpty } from '../evidence/results.ts';
import { Vocabulary } from '../evidence/words.ts';
import { fieldsOf } from '../grammar/shape.ts';
import type { ListedTool } from '../prompt/tool-list.ts';
import { DECLINED } from '../prompt/turns.ts';
import { blamesValues, type Call, type Plan, type Situation } from './moves.ts';
import { type Candidate, entriesSeen, listTop, route } from './routing.ts';
import { entriesIn, type Folders, isListing, namedBy, opening, type Records, storeOf } from './stores.ts';

const SURE = 0.75;
const LIKELY = 0.5;
/** Tools that do nearly the same share the model's vote, and a look does no harm. */
const WORTH_A_LOOK = 0.25;
/** Of the vote for a server. A look in a store is quick, since the model need not read what is beside the point. */
const LEAST_SHARE = { store: 0.02, other: 0.15 };

/** Finds the answer to a question: in the documents, in what has been said, or by looking on each likely server. */
export async function* answer(situation: Situation): Plan {
  const { chooser, tools } = situation;
  const { meaning } = await chooser.understanding();
  const { option, tool, probability } = await chooser.first();
  const own = tool && probability >= WORTH_A_LOOK && (await chooser.onlyAnswers(tool)) ? tool : undefined;
  if (!own) yield 'passages';
  if (option === 'say') yield 'say';

  if (own || tools.some(({ readOnly }) => readOnly)) {
    const [best, ...others] = yield* route(situation, meaning);
    if (best) yield* lookOn(situation, best, own);
    for (const other of others) {
      const least = storeOf(other.tools) ? LEAST_SHARE.store : LEAST_SHARE.other;
      if (other.share >= least) yield* lookOn(situation, other, own);
    }
  }
  yield 'passages';
  if (situation.steps.length === 0 && (await chooser.next(['say', 'unknown'])).option === 'say') yield 'say';
}

async function* lookOn(situation: Situation, { tools }: Candidate, own: ListedTool | undefined): Plan {
  const { chooser, steps } = situation;
  const store = storeOf(tools);
  const chosen = own && tools.includes(own) ? own : undefined;
  if (store?.kind === 'folders') return yield* browse(situation, store, chosen);
  if (store) return yield* search(situation, store, chosen);
  const tool = chosen ?? (await chooser.next(tools.filter(({ readOnly }) => readOnly))).tool;
  if (tool) yield* look(situation, { tool, mayAsk: tool === chosen && steps.length === 0 });
}

async function* browse(situation: Situation, store: Folders, chosen: ListedTool | undefined): Plan {
  const { meaning } = await situation.chooser.understanding();
  const entries = entriesSeen(situation);
  const [file, ...others] = namedBy(
    meaning,
    entries.filter(({ isFolder }) => !isFolder),
  );
  const isBrowsing = !chosen || ['read', 'list', 'search'].includes(chosen.verb);
  if (isBrowsing && file && others.length === 0 && (yield* look(situation, opening(store, file)))?.ok) return;
  // "And the other one?" names nothing, but the model can tell from the conversation.
  const isFollowUp = situation.evidence.earlierSteps.some(({ tool }) => tool === store.list.name);
  if (chosen && (!isBrowsing || (isFollowUp && chosen.verb === 'read'))) {
    if ((yield* look(situation, { tool: chosen }))?.ok) return;
  }
  const listing = yield* listTop(situation, store);
  if (listing?.ok) yield* openLikeliest(situation, store, listing);
  else if (chosen || listing) yield* look(situation, { tool: chosen ?? store.list });
}

async function* search(situation: Situation, store: Records, chosen: ListedTool | undefined): Plan {
  const { meaning } = await situation.chooser.understanding();
  const last = situation.steps.at(-1);
  const hasFound = last?.tool === store.search.name && last.ok && !isEmpty(last.text);
  if (hasFound) return yield* tell(situation);
  const step = yield* look(situation, { tool: chosen ?? store.search });
  if (!store.readAll || (step?.ok && !isEmpty(step.text))) return;
  // A name may have been misheard. Reading all is slow, so the model does so only if it shares a word.
  const all = yield { tool: store.readAll };
  if (all?.ok && new Vocabulary([all.text]).shareOf(meaning) > 0) yield* tell(situation);
}

/** Makes a call and follows where it leads. */
async function* look(situation: Situation, call: Call): Plan<Step | undefined> {
  const store = storeOf(situation.tools.filter(({ server }) => server === call.tool.server));
  let step = yield call;
  // A field's description may show the model what it got wrong.
  const isDescribed = fieldsOf(call.tool.shape).some(({ required, description }) => required && description);
  if (step && !step.ok && blamesValues(step) && isDescribed) step = (yield { tool: call.tool }) ?? step;
  if (!step) return undefined;

  if (store?.kind === 'folders' && isListing(step)) yield* openLikeliest(situation, store, step);
  else if (!step.ok && !store) yield 'say';
  else if (step.ok && !(store && isEmpty(step.text))) yield* tell(situation);
  return step;
}

async function* openLikeliest(situation: Situation, store: Folders, listing: Step): Plan {
  const { chooser, steps } = situation;
  const { meaning } = await chooser.understanding();
  const entries = entriesIn([listing]);
  const named = namedBy(meaning, entries);
  const isFolderNamed = new Vocabulary([meaning]).holds(posix.basename(`${listing.arguments.path}`));
  const likely = named.length === 1 ? named : await chooser.entries(entries, isFolderNamed);
  for (const entry of likely) yield* look(situation, opening(store, entry));
  // The names may be all that was asked for.
  if (likely.length === 0 && steps.at(-1) === listing) yield* tell(situation);
}

/** Has the model answer from the last result, or take a further look, unless it sees that the answer is not there. */
async function* tell(situation: Situation): Plan {
  const looks = situation.tools.filter(({ readOnly }) => readOnly);
  const { chooser } = situation;
  if (await isKnownToLack(situation)) return;
  const { tool, probability } = await chooser.next([...looks, 'say', 'unknown']);
  if (tool && probability >= LIKELY && (yield* look(situation, { tool }))) return;
  // Having wanted a call that it had made already, it may give neither of these much of a chance.
  const then = await chooser.next(['say', 'unknown']);
  if (then.option === 'say' || then.probability < WORTH_A_LOOK) yield 'say';
}

/** Shown the same result again, the model would talk about it, although it had seen that the answer is not there. */
async function isKnownToLack({ chooser, evidence, steps }: Situation): Promise<boolean> {
  const { option, probability } = await chooser.first();
  const wasDeclined = evidence.exchanges.some(([, reply]) => Object.values(DECLINED).includes(reply));
  const wasSeen = !wasDeclined && evidence.earlierSteps.some(({ text }) => text === steps.at(-1)?.text);
  return wasSeen && option === 'unknown' && probability >= SURE;
}
