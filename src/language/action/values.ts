import { isObject, type JsonObject } from '../../base/json.ts';
import { inWords, wordsOf } from '../../base/words.ts';
import { holdsYes } from '../consent.ts';
import { all, anyOf, counted, fill, type Phrasebook, wholeWords } from '../phrasebook.ts';

/** Characters of one text, and of one list or object, that are read out. */
const LONGEST_TEXT = 48;
const LONGEST_GROUP = 80;
const MOST_ITEMS = 3;
const MOST_ARGUMENTS = 40;
const DEEPEST = 3;

const SECRET_NAME = wholeWords(
  anyOf(`pass(?:word|phrase|code|wd)?s?, pwd, secrets?, token, credentials?, auth, authorization, cookie, pin, otp,
    cv[vc]2?, ssn, apikey, (?:api|access|private|secret|license|ssh) key, (?:security|verification|access|auth) code,
    (?:card|security) number, contraseña, senha, passwort, kennwort, wachtwoord, mot de passe, hasło, パスワード, 密码`),
);
/** Keys, card numbers, credentials in an address or a setting, and what the gate has blanked out. */
const SECRET_VALUE =
  /\b(?=[\w-]*\d)(?=[\w-]*[a-z])(?:\w{20}|[a-z]{2,4}[-_][\w-]{16})|(?:\d[ -]?){13}|\bbearer |(?:password|secret|token|key)\s*(?:[=:]|is\b)|\[hidden\]/i;
/** A long run of digits is taken for a card number, unless it is called an id. */
const ID_NAME = /(?:^| )ids?$/;
const PATH_NAME = /\b(?:paths?|files?|filenames?|dir|directory|folder)$/;
const LOOKS_LIKE_PATH = /^(?:[~.]{0,2}[/\\]|[a-z]:\\)|^\S+\/\S+\.\w{1,5}$/i;
const NAMING = /(?:^| )(?:name|title|id|item|product)$/;
const PREPOSITIONS = {
  from: /^(?:from|source|src)(?: |$)|^old (?:text|string|name|path|value)$/,
  to: /^(?:to|destination|dest|recipients?|target(?= ))(?: |$)|^new (?:text|string|name|path|value)$/,
  in: /^(?:repo|repository)(?: path)?$|^cwd$/,
  for: /^query$/,
};

/** One argument of a call. */
export interface Argument {
  /** Its name as words, and what it is called aloud. */
  name: string;
  label: string;
  value: unknown;
  schema: JsonObject;
  isSecret: boolean;
}

/** Those that say something: a value that is empty or the default is left out. `owner` names the tool. */
export function argumentsOf(values: JsonObject, schema: JsonObject, owner = ''): Argument[] {
  const entries = Object.entries(values).slice(0, MOST_ARGUMENTS);
  // In {name: "db_password", value: "..."}, it is the neighbour that tells.
  const holdsSecret = [owner, ...Object.values(values)].some(
    (text) => typeof text === 'string' && SECRET_NAME.test(inWords(text.slice(0, LONGEST_TEXT))),
  );
  return entries.flatMap(([key, value]) => {
    const declared = isObject(schema.properties) ? schema.properties[key] : undefined;
    const own = isObject(declared) ? declared : {};
    if (value === null || value === own.default || (Array.isArray(value) && value.length === 0)) return [];
    const name = inWords(key.slice(0, LONGEST_TEXT));
    const label = typeof own.title === 'string' ? inWords(own.title.slice(0, LONGEST_TEXT)) : name;
    const isSecret =
      typeof value !== 'boolean' &&
      (SECRET_NAME.test(`${name} ${label}`) ||
        own.format === 'password' ||
        own.writeOnly === true ||
        (holdsSecret && /(?:^| )(?:value|new|old|code)$/.test(name)));
    return { name, label, value, schema: own, isSecret };
  });
}

/** The word that joins an argument such as `destination` to its sentence. */
export function prepositionOf({ name, value }: Argument): keyof typeof PREPOSITIONS | undefined {
  if (typeof value === 'boolean') return undefined;
  if (name === 'path') return /\.\w+$/.test(String(value)) ? 'for' : 'in';
  return (Object.keys(PREPOSITIONS) as (keyof typeof PREPOSITIONS)[]).find((word) =>
    PREPOSITIONS[word].test(name),
  );
}

/** An argument with its label, such as "party size 4". */
export function sayLabelled(argument: Argument, book: Phrasebook, depth = 0): string {
  const { value } = argument;
  const label = argument.label.length > 1 && !holdsYes(argument.label, book) ? argument.label : '';
  if (typeof value === 'boolean') return value ? argument.label : fill(book.actions.off, argument.label);
  const said = sayValue(argument, book, depth);
  return label ? fill(book.actions.labelled, label, said) : said;
}

/** A value as it is heard: a short one itself, and a long one by its size. */
export function sayValue(argument: Argument, book: Phrasebook, depth = 0): string {
  const { value, schema, isSecret } = argument;
  if (isSecret) return book.actions.hidden;
  if (typeof value === 'string') return sayText(value, argument, book);
  if (typeof value === 'number') return sayText(String(value), argument, book);
  const items = Array.isArray(value) ? value : [value];
  const size = counted(book, book.actions.items, items.length);
  if (items.length > MOST_ITEMS || depth >= DEEPEST) return size;
  const inner = isObject(schema.items) ? schema.items : schema;
  const said = (isBrief: boolean) =>
    items.map((item) =>
      isObject(item)
        ? sayObject(argumentsOf(item, inner, argument.name), isBrief, book, depth + 1)
        : typeof item !== 'boolean' &&
          item !== null &&
          sayValue({ ...argument, value: item, schema: inner }, book, depth + 1),
    );
  for (const isBrief of [false, true]) {
    const each = said(isBrief).filter((item): item is string => Boolean(item));
    const text = all(book.language, each);
    if (each.length === items.length && text.length <= LONGEST_GROUP) return text;
  }
  return size;
}

export function sizeOf(text: string, book: Phrasebook, unit: 'lines' | 'words'): string {
  const count = unit === 'lines' ? text.trim().split('\n').length : wordsOf(text).length;
  return text.trim() ? counted(book, book.actions[unit], Math.max(count, 1)) : book.actions.nothing;
}

/** An object goes by what names it. The rest follows in brackets, if there is room. */
function sayObject(members: Argument[], isBrief: boolean, book: Phrasebook, depth: number): string {
  const own = members.find(({ name, value }) => NAMING.test(name) && typeof value !== 'object');
  const ends = own ? [] : members.filter(prepositionOf);
  const naming = own
    ? sayValue(own, book, depth)
    : ends
        .map((end) => fill(book.actions[prepositionOf(end) ?? 'for'], sayValue(end, book, depth)))
        .join(' ');
  // A number is often a quantity, so it is kept even when words are not.
  const rest = members
    .filter(
      (member) => member !== own && !ends.includes(member) && (!isBrief || typeof member.value === 'number'),
    )
    .map((member) => (own && typeof member.value === 'object' ? sayValue : sayLabelled)(member, book, depth))
    .join(', ');
  if (!naming) return isBrief ? '' : rest;
  // In {entityName, observations}, the name is only the owner of what is acted on.
  const isOwner = own?.name.includes(' ') && members.some(({ value }) => Array.isArray(value));
  const said = isOwner ? fill(book.actions.for, naming) : naming;
  return rest ? `${said} (${rest})` : said;
}

function sayText(value: string, { name }: Argument, book: Phrasebook): string {
  const text = shortened(value.trim(), name);
  const size = () => sizeOf(value, book, value.trim().includes('\n') ? 'lines' : 'words');
  if (text.length > LONGEST_TEXT || text.includes('\n') || !text) return size();
  if (ID_NAME.test(name) && /^\d+$/.test(text)) return text;
  // A yes that is read out could come back as an echo.
  if (SECRET_VALUE.test(text) || holdsYes(text, book)) return book.actions.hidden;
  // Without its marks it can neither end the question nor be read as markup.
  const plain = text
    .replace(/[^\p{L}\p{M}\p{N}\p{Sc}'’.,:/@%&+*=-]|[.,:]+(?=\s|$)(?<!^\.+)|\*\*+/gu, ' ')
    .replace(/\s+/g, ' ')
    .trim();
  if (!plain) return size();
  return plain.includes(' ') ? `“${plain}”` : plain;
}

/** An address goes by its host, and a path by its last part. */
function shortened(text: string, name: string): string {
  if (/^[a-z]+:\/\//i.test(text) && URL.canParse(text) && new URL(text).hostname)
    return new URL(text).hostname;
  if (text.includes('\n') || !(PATH_NAME.test(name) || LOOKS_LIKE_PATH.test(text))) return text;
  return partsOf(text).at(-1) ?? text;
}

export function partsOf(path: string): string[] {
  return path.split(/[/\\]/).filter(Boolean);
}
