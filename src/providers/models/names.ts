import { createHash } from 'node:crypto';

const LONGEST_NAME = 64;
const TAG_LENGTH = 8;
/** When a name must be cut, the tool's part is kept first, but the server keeps this much. */
const LEAST_OF_SERVER = 12;
/** The server's part holds no `__` and does not end in `_`, so no two of these share an alias. */
const PLAIN_NAME = /^[a-z](?:_?[a-z\d-])*(?:\/[\w-]+)?$/i;

export function digest(text: string, length = TAG_LENGTH): string {
  return createHash('sha256').update(text).digest('hex').slice(0, length);
}

/**
 * The name that every provider accepts for `server/tool`. It depends on nothing else, so it is the same
 * in every request and process. A name that loses anything is kept distinct by a digest of the whole.
 */
export function toolAlias(name: string): string {
  const plain = name.replace('/', '__');
  if (plain.length <= LONGEST_NAME && PLAIN_NAME.test(name)) return plain;
  const room = LONGEST_NAME - TAG_LENGTH - 1;
  const slash = name.indexOf('/');
  const tool = legalPart(name.slice(slash + 1));
  const server = legalPart(name.slice(0, slash + 1)).slice(
    0,
    Math.max(LEAST_OF_SERVER, room - tool.length - 2),
  );
  const joined = [server, tool].filter(Boolean).join('__');
  const kept = /^[a-z]/i.test(joined) ? joined : `tool_${joined}`;
  return `${kept.slice(0, room)}_${digest(name)}`;
}

/** A property name that Anthropic accepts. */
export function propertyAlias(name: string): string {
  if (/^[\w.-]{1,64}$/.test(name)) return name;
  return `${legalPart(name).slice(0, LONGEST_NAME - TAG_LENGTH - 1)}_${digest(name)}`;
}

/** Text that was cut in the middle of an emoji is not valid JSON to some providers. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Cs}/gu, '\ufffd');
}

function legalPart(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[^\w-]+/g, '_')
    .replace(/^_|_$/g, '');
}
