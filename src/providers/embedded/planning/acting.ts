import { Request } from '../arguments/request.ts';
import type { Step } from '../evidence/facts.ts';
import { isEmpty } from '../evidence/results.ts';
import { LOOK_UP } from '../prompt/routing.ts';
import { type ListedTool, readerFor, replacesAll } from '../prompt/tool-list.ts';
import { blamesValues, type Plan, type Situation } from './moves.ts';
import { entriesSeen, listTop, route } from './routing.ts';
import { type Entry, type Folders, namedBy, opening, storeOf } from './stores.ts';

const LEAST_FOR_SERVER = 0.25;
/** The model copies a text of this length more surely than it writes an edit to it. */
const REWRITTEN_CHARACTERS = 500;
const SURE = 0.8;

/** Finds the server and the tool that do what was asked, and makes the change. */
export async function* act(
  situation: Situation,
  request: string,
  { onlyInStores = false } = {},
): Plan<'tried' | 'only a look' | 'no tool'> {
  const candidates = yield* route(situation, request);
  for (const { tools, share } of candidates) {
    if (share < LEAST_FOR_SERVER || (onlyInStores && !storeOf(tools))) break;
    const clues = yield* locate(situation, tools, request);
    if (onlyInStores && clues.length === 0) break;
    const choices = await situation.chooser.changes(tools, [request, clues]);
    if (choices === LOOK_UP) return 'only a look';
    if (choices.length === 0) continue;
    yield* change(situation, choices);
    return 'tried';
  }
  return 'no tool';
}

/** Whether what the request names exists. Without a look, it would make a second "Ben" beside "Ben Okafor". */
async function* locate(situation: Situation, tools: readonly ListedTool[], request: string): Plan<string[]> {
  const store = storeOf(tools);
  if (store?.kind === 'folders') {
    const files = yield* filesNamed(situation, store, request);
    return files.map((name) => `the file ${name} exists`);
  }
  const step = store && tools.some(({ readOnly }) => !readOnly) ? yield { tool: store.search } : undefined;
  if (!step?.ok) return [];
  return [`${step.arguments.query} ${isEmpty(step.text) ? 'does not exist yet' : 'exists'}`];
}

async function* filesNamed(situation: Situation, store: Folders, request: string): Plan<string[]> {
  const named = (isFolder: boolean) =>
    namedBy(
      request,
      entriesSeen(situation).filter((entry) => entry.isFolder === isFolder),
    );
  const isInUse = ({ name }: Entry) =>
    situation.evidence.earlierSteps.some((step) => `${step.arguments.path}`.endsWith(name));
  if (!named(false).some(isInUse)) yield* listTop(situation, store);
  const [folder] = named(true);
  if (folder && named(false).length === 0) yield opening(store, folder);
  return named(false).map(({ name }) => name);
}

/** Tries each tool until one does it, and then tells of it. */
export async function* change(situation: Situation, choices: readonly ListedTool[]): Plan {
  let last: Step | undefined;
  for (const choice of choices) {
    for (const tool of yield* readFirst(situation, choice)) {
      const step = yield* call(situation, tool, { mayAsk: !last });
      last = step ?? last;
      if (step?.acted) yield* goOn(situation, tool);
      if (step && (step.acted || (!step.ok && !blamesValues(step)))) return void (yield 'say');
    }
  }
  if (last) yield 'say';
}

/** Reads what a tool would write over, and returns the tools that could write it, best first. */
async function* readFirst({ tools }: Situation, choice: ListedTool): Plan<ListedTool[]> {
  const reader = readerFor(choice, tools);
  if (!reader) return [choice];
  const read = yield { tool: reader, before: choice };
  if (!read?.ok) return [choice];
  const writers = tools.filter((tool) => readerFor(tool, tools) === reader);
  const isShort = read.text.length <= REWRITTEN_CHARACTERS;
  // A long text may have been cut short, and writing over it would lose the rest.
  return writers
    .filter((tool) => isShort || !replacesAll(tool))
    .sort((a, b) => Number(replacesAll(b)) - Number(replacesAll(a)));
}

/** Makes the call, and once more if its error shows how to put it right. */
async function* call(situation: Situation, tool: ListedTool, { mayAsk = false }): Plan<Step | undefined> {
  const step = yield { tool, mayAsk };
  if (step?.denied) {
    // It may try the same thing differently, but not go round the refusal with another tool.
    const again = (await situation.chooser.next([tool, 'say'])).tool;
    return (again && (yield* call(situation, tool, { mayAsk: true }))) ?? step;
  }
  if (!step || step.ok) return step;
  // An error may name the way out, as in "Use git_add to stage changes first".
  const placeOf = ({ label }: ListedTool) => step.text.indexOf(label);
  const [advised] = situation.tools
    .filter((other) => other !== tool && other.server === tool.server && placeOf(other) >= 0)
    .sort((a, b) => placeOf(a) - placeOf(b));
  const isMended = advised && (yield { tool: advised })?.ok;
  return isMended || blamesValues(step) ? ((yield { tool }) ?? step) : step;
}

/** A request may name several things, as "a latte and a mocha" does, or ask for two changes. */
async function* goOn(situation: Situation, done: ListedTool): Plan {
  const { chooser, tools, evidence, steps } = situation;
  while (new Request(done, { ...evidence, steps: [...steps] }).isNextItem) {
    if (!(yield { tool: done, mayAsk: true })?.acted) return;
  }
  if (!evidence.hasSeveralParts) return;
  const changes = tools.filter(({ readOnly }) => !readOnly);
  const { tool, probability } = await chooser.next([...changes, 'say']);
  if (!tool || probability < SURE || !(await chooser.fits(evidence.latest, tool))) return;
  for (const writer of yield* readFirst(situation, tool)) {
    if ((yield { tool: writer })?.acted) return yield* goOn(situation, writer);
  }
}
