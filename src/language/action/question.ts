import { isObject, type JsonObject } from '../../base/json.ts';
import type { Proposal } from '../consent.ts';
import { all, fill, list, type Phrasebook } from '../phrasebook.ts';
import { type Declared, type Naming, nameAction } from './naming.ts';
import {
  type Argument,
  argumentsOf,
  partsOf,
  prepositionOf,
  sayLabelled,
  sayValue,
  sizeOf,
} from './values.ts';

/** Characters of arguments that are read out, beside the one that is acted on. The screen shows them all. */
const LONGEST_DETAILS = 120;
const FILE = /^(?:file|directory|folder)$/;
const PATH = /^(?:file )?(?:path|filename)s?$/;
const IDENTIFIER = / (?:id|name|number|path)s?$/;
const BODY = /^(?:contents?|text|data|body)$/;
const AFTER_NOUN = / (?=(?:with|as|by|to|from|for|in|of|on|and) )/;
/** These verbs are warning enough. */
const PLAINLY_DESTRUCTIVE = list(
  'delete, remove, erase, cancel, edit, update, change, modify, replace, overwrite',
);
/** What these act on does not exist yet, so it is "a table" and not "the table". */
const MAKING = list(
  'create, make, add, book, reserve, order, place, send, post, schedule, trigger, simulate, submit, transfer',
);

interface Wording {
  action: string;
  /** The arguments that it has not spoken of. */
  rest: Argument[];
  /** How an answer may name what is acted on. */
  names: string[];
  /** Whether it says by itself that something is lost. */
  warns?: boolean;
}

/** Says what a call will do, from what its tool declares and its real arguments. No model takes part. */
export function proposalFor(tool: Declared, values: JsonObject, book: Phrasebook): Proposal {
  const { actions, language } = book;
  const naming = nameAction(tool, book);
  const { action, rest, names, warns } = wordingOf(tool, naming, values, book);
  const details = detailsOf(rest, book);
  const question = actions.ask(action, details);
  const needsWarning = tool.destructive && !warns && !PLAINLY_DESTRUCTIVE.includes(naming.verb ?? '');
  const ownVerbs = language === 'en' || naming.kind ? [naming.verb ?? []].flat() : [];
  const noun = naming.isProse ? [] : [naming.object, naming.object.split(' ').at(-1) ?? ''];
  return {
    text: needsWarning ? `${actions.warning} ${question}` : question,
    verbs: [
      ...ownVerbs,
      ...(naming.kind ? actions.verbs[naming.kind] : []),
      ...(warns ? actions.replacing : []),
      ...(naming.verb === 'move' ? actions.moving : []),
      // "Place an order" is answered with "Order it".
      ...(noun.includes('order') && MAKING.includes(naming.verb ?? '') ? actions.verbs.order : []),
    ],
    names: [...names, ...noun, ...details],
  };
}

/** The same in a few words, such as "pay invoice 1041". Undefined if by its name the tool only looks something up. */
export function describeChange(tool: Declared, values: JsonObject, book: Phrasebook): string | undefined {
  const naming = nameAction(tool, book);
  if (naming.kind === 'read' || naming.kind === 'search') return undefined;
  const { action, rest } = wordingOf(tool, naming, values, book);
  return [action, ...detailsOf(rest, book)].join(' ');
}

/** What a tool does whatever its arguments, such as "book a table". Undefined if it declares no verb. */
export function actionOf(tool: Declared, book: Phrasebook): string | undefined {
  const naming = nameAction(tool, book);
  return naming.verb && acting(naming, [], book).action;
}

function wordingOf(tool: Declared, naming: Naming, values: JsonObject, book: Phrasebook): Wording {
  const given = argumentsOf(values, tool.inputSchema, tool.name);
  return replacing(tool, naming, given, book) ?? moving(naming, given, book) ?? acting(naming, given, book);
}

/** A tool that overwrites a file with a text. */
function replacing(
  tool: Declared,
  { verb }: Naming,
  given: Argument[],
  book: Phrasebook,
): Wording | undefined {
  const file = given.find(({ name }) => PATH.test(name));
  const body = given.find(({ name }) => BODY.test(name))?.value;
  const overwrites =
    /overwrit/i.test(tool.description) && !/append|\bnot\b|\bnever\b/i.test(tool.description);
  if (!file || typeof body !== 'string' || given.length > 2 || !overwrites || verb === 'append')
    return undefined;
  const name = sayValue(file, book);
  const [template = ''] = book.actions.replacing;
  return { action: fill(template, name, sizeOf(body, book, 'lines')), rest: [], names: [name], warns: true };
}

function moving({ verb, object }: Naming, given: Argument[], book: Phrasebook): Wording | undefined {
  const [from, to] = (['from', 'to'] as const).map((end) =>
    given.find((each) => prepositionOf(each) === end),
  );
  if (verb !== 'move' || !FILE.test(object) || typeof to?.value !== 'string' || !from) return undefined;
  const name = sayValue(from, book);
  // A file that keeps its name is told apart by its new folder.
  const folder = partsOf(to.value).at(-2);
  const place = sayValue(folder && sayValue(to, book) === name ? { ...to, value: folder } : to, book);
  const [template = ''] = book.actions.moving;
  const rest = given.filter((each) => each !== from && each !== to);
  return { action: fill(template, name, place), rest, names: [name] };
}

function acting({ verb, kind, object, isProse }: Naming, given: Argument[], book: Phrasebook): Wording {
  const { actions, language } = book;
  const template = language === 'en' ? verb && `${verb} {}` : kind && actions.verbs[kind][0];
  if (!template)
    return { action: fill(actions.use, `${verb ?? ''} ${object}`.trim()), rest: given, names: [] };
  if (isProse) return { action: fill(template, object), rest: given, names: [] };

  const [noun = '', ...after] = object.split(AFTER_NOUN);
  const head = noun.split(' ').at(-1) ?? '';
  const subject = given.find((each) => isSubject(each, head, given.length));
  const name = subject && sayValue(subject, book);
  const isCounted = subject && Array.isArray(subject.value) && /^\d+ /.test(name ?? '');
  // A file's name says what it is, in any language.
  const isFile = /^files?$/.test(head) || (language !== 'en' && FILE.test(head));
  const fitted = Array.isArray(subject?.value) && subject.value.length === 1 ? singular(noun) : noun;
  let thing = language === 'en' ? withArticle(noun, verb ?? '') : noun;
  if (name && isCounted && language === 'en') thing = `${Number.parseInt(name, 10)} ${noun}`;
  else if (name) thing = isFile ? name : `${fitted} ${name}`;
  return {
    action: fill(template, [thing, ...after].join(' ').trim()).trim(),
    rest: given.filter((each) => each !== subject),
    names: name ? [name] : [],
  };
}

/** Whether an argument is the thing that the noun speaks of, as `invoice_id` is for `delete_invoice`. */
function isSubject({ name, value, isSecret }: Argument, noun: string, among: number): boolean {
  if (isSecret || typeof value === 'boolean') return false;
  if (among === 1 && Array.isArray(value) && isObject(value[0]) && noun in value[0]) return true;
  if (PATH.test(name)) return FILE.test(name.endsWith('s') ? singular(noun) : noun);
  // Beside other arguments, a name is as often the customer's.
  if (/^ids?$/.test(name) || (among === 1 && /^names?$/.test(name))) return true;
  return singular(name.replace(IDENTIFIER, '')) === singular(noun);
}

function singular(noun: string): string {
  return noun.replace(/ies$/, 'y').replace(/(?<![su])s$/, '');
}

function withArticle(noun: string, verb: string): string {
  if (!noun || /^(?:a|an|the|all|my|new|multiple|to|from|for|with|by|in|on)\b/.test(noun)) return noun;
  if (!MAKING.includes(verb)) return `the ${noun}`;
  if (singular(noun) !== noun || /\b(?:money|feedback|mail|cash|food|data)$/.test(noun)) return noun;
  return `${/^[aeio]/.test(noun) ? 'an' : 'a'} ${noun}`;
}

/** As many as there is room for. Amounts and recipients matter most, so they are the last to go. */
function detailsOf(given: Argument[], book: Phrasebook): string[] {
  const { actions, language } = book;
  const parts = given.map((argument) => {
    const word = prepositionOf(argument);
    // "From" and "to" can each be said once without their labels.
    const isClear = word && given.filter((other) => prepositionOf(other) === word).length === 1;
    const text = isClear ? fill(actions[word], sayValue(argument, book)) : sayLabelled(argument, book);
    return { text, isJoined: isClear, matters: Boolean(word) || typeof argument.value !== 'string' };
  });
  let room = LONGEST_DETAILS;
  const fitting = new Set(
    [...parts]
      .sort((a, b) => Number(b.matters) - Number(a.matters))
      .filter(({ text }) => text.length < room && (room -= text.length + 1) >= 0),
  );
  const kept = parts.filter((part) => fitting.has(part));
  const labelled = kept.flatMap(({ text, isJoined }) => (isJoined ? [] : text));
  if (kept.length < parts.length) labelled.push(actions.more);
  const joined = kept.flatMap(({ text, isJoined }) => (isJoined ? text : []));
  return labelled.length > 0 ? [...joined, fill(actions.with, all(language, labelled))] : joined;
}
