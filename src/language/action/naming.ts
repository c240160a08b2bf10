import { inWords } from '../../base/words.ts';
import { CHANGING_VERBS } from '../claims/en.ts';
import { type ActionKind, anyOf, list, type Phrasebook, wholeWords } from '../phrasebook.ts';
import { isOneOf } from '../phrases.ts';

/** What a tool says about itself. */
export interface Declared {
  /** `server/tool`. */
  name: string;
  title?: string;
  description: string;
  inputSchema: Record<string, unknown>;
  readOnly: boolean;
  destructive?: boolean;
}

/** What a tool does, as a verb and what follows it. Without a verb, `object` is just its name. */
export interface Naming {
  verb?: string;
  kind?: ActionKind;
  object: string;
  /** The object is from its description, and so is a whole English phrase. */
  isProse?: boolean;
}

/** Tools are mostly named in English. These verbs have a sense that every phrasebook can say. */
const KINDS: Record<ActionKind, string[]> = {
  read: list('read, get, list, show, view, fetch, retrieve, describe, look up, lookup'),
  search: list('search, find, query'),
  create: list('create, make'),
  add: list('add, append, insert'),
  save: list('save, write, store'),
  change: list('update, edit, change, modify, set'),
  delete: list('delete, remove, erase'),
  send: list('send, submit'),
  book: list('book, reserve'),
  order: list('order'),
  pay: list('pay'),
  cancel: list('cancel'),
};
const READING = new Set([
  ...KINDS.read,
  ...KINDS.search,
  ...list('return, check, count, calculate, convert, open'),
]);
const VERBS = new Set([
  ...Object.values(KINDS).flat(),
  ...READING,
  ...CHANGING_VERBS,
  ...list(`run, execute, trigger, toggle, simulate, generate, compress, echo, look, drop, kill, purge, reject,
    accept, request, translate, unstage, reply, take, give`),
]);
/** `order_status` orders nothing. */
const ALSO_NOUNS = new Set(
  list(`order, book, email, list, file, post, schedule, issue, log, text, link, store, note, record, commit,
    transfer, refund, charge, purchase, call, request, credit, block, stage, view, return, check`),
);
const PARTICLES = new Set(list('on, off, up, down, in, out, back'));
const MOST_PROSE_WORDS = 9;
const FURTHER_DETAIL = wholeWords(
  anyOf('as, using, with, from, in, for, by, that, which, based, given, via, so'),
);
/** After a description's first word, these show that it is a noun, or is advice to the model. */
const NO_OBJECT = /^(?:of|for|about|from|by|are|is|that|this|when|whenever|to|if|only|it)$/;

export function nameAction(tool: Declared, book: Phrasebook): Naming {
  const server = inWords(tool.name.slice(0, Math.max(tool.name.indexOf('/'), 0))).split(' ');
  const names = [tool.title?.replace(/\(.*\)/, ''), tool.name.slice(tool.name.indexOf('/') + 1)]
    .map((name) => inWords(name?.slice(0, 100) ?? '').replace(/ tool$/, ''))
    .filter(Boolean)
    .map((name) => name.split(' ').slice(0, MOST_PROSE_WORDS));
  const prose = fromDescription(tool.description);
  const reads = tool.readOnly || READING.has(prose?.verb ?? '');
  for (const words of names) {
    const unprefixed = server.includes(words[0] ?? '') && !VERBS.has(words[0] ?? '') ? words.slice(1) : words;
    const naming = fromName(unprefixed, reads) ?? fromOwnLanguage(words, book);
    if (naming) return naming;
  }
  // A description that tells only what comes back would hide what the name says is changed.
  const changes = names.flat().some((word) => VERBS.has(word) && !READING.has(word) && !ALSO_NOUNS.has(word));
  const hidesChange = changes && !tool.readOnly && READING.has(prose?.verb ?? '');
  return prose && !hidesChange && book.language === 'en' ? prose : { object: names[0]?.join(' ') ?? '' };
}

function fromName(words: string[], reads: boolean): Naming | undefined {
  const [first = '', second = ''] = words;
  const last = words.at(-1) ?? '';
  if (words.length < 2) return undefined;
  const isVerb = (word: string) => VERBS.has(word) && !ALSO_NOUNS.has(word);
  if (words.length === 2 && !isVerb(first) && isVerb(last)) return named(last, [first]);
  if (!VERBS.has(first) || (ALSO_NOUNS.has(first) && reads && !READING.has(first))) return undefined;
  if (ALSO_NOUNS.has(first) && /^(?:status|details?|info|history|count|lookup)$/.test(last)) return undefined;
  if (PARTICLES.has(second)) return named(`${first} ${second}`, words.slice(2));
  if (/^(?:and|or)$/.test(second)) return named(words.slice(0, 3).join(' '), words.slice(3));
  return named(first, words.slice(1));
}

function named(verb: string, object: string[]): Naming {
  // "Save and send" is more than saving.
  const kind = object.includes('and') ? undefined : kindOf(verb, KINDS);
  return { verb, kind, object: object.join(' ') };
}

/** A name such as `reservar_mesa` or `tisch_reservieren`. */
function fromOwnLanguage(words: string[], { language, actions }: Phrasebook): Naming | undefined {
  if (language === 'en' || words.length < 2) return undefined;
  for (const at of [0, words.length - 1]) {
    const verb = words[at] ?? '';
    const kind = kindOf(verb, actions.verbs);
    if (kind) return { verb, kind, object: words.filter((_, i) => i !== at).join(' ') };
  }
  return undefined;
}

function kindOf(verb: string, verbs: Record<ActionKind, string[]>): ActionKind | undefined {
  return (Object.keys(verbs) as ActionKind[]).find((kind) => isOneOf(verb, verbs[kind]));
}

/** "Shows the working tree status." gives "show" and "the working tree status". */
function fromDescription(description: string): Naming | undefined {
  const [sentence = ''] = description
    .trim()
    .slice(0, 300)
    .split(/[.!?:;](?:\s|$)|[\n(]|, (?:or|helpful|useful) /);
  const [first = '', ...rest] = sentence
    .replace(/^this tool /i, '')
    .trim()
    .split(/\s+/);
  const word = first.toLowerCase();
  const forms = [word, word.replace(/s$/, ''), word.replace(/es$/, ''), word.replace(/ies$/, 'y')];
  const verb = forms.find((form) => VERBS.has(form));
  const [next = 'of'] = rest;
  if (!verb || NO_OBJECT.test(next) || (ALSO_NOUNS.has(verb) && /ed$|^in$/.test(next))) return undefined;
  const whole = rest.join(' ');
  const object = rest.length < MOST_PROSE_WORDS ? whole : (whole.split(FURTHER_DETAIL)[0] ?? '').trim();
  if (!/^[\p{L}\p{N}' ,-]+$/u.test(object) || object.split(' ').length >= MOST_PROSE_WORDS) return undefined;
  const said = verb === 'return' ? 'get' : verb;
  return { verb: said, kind: kindOf(said, KINDS), object: object.replace(/,$/, ''), isProse: true };
}
