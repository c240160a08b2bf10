import { unescape as percentDecode } from 'node:querystring';
import type { Endpoint, ServerEntry, ToolPolicy, WebhookEntry } from './agent.ts';
import { literalsIn, placeholdersIn } from './placeholders.ts';

/** The API masks the value of any such key. A secret under a misspelt key is a secret still. */
export const MASKED_KEY = /(token|key|secret|password)$/i;
const SECRET_NAME =
  /key|token|secret|passw|auth|credential|cookie|signature|(^|[_-])(pat|pass|pwd|sig|code)$/i;
/** These headers and query parameters say what a request is for, and not who sends it. */
const ORDINARY_NAME =
  /^(accept(-.*)?|content-.*|user-agent|cache-control|origin|referer|lang(uage)?|locale|format|(api[-_]?)?version|v|page|limit|type|mode|transport)$/i;
/** Long, unbroken, and with both letters and digits. */
const TOKEN_LIKE = /^(?=.*\d)(?=.*[a-z])[\w+=-]{20,}$/i;
/** Services also issue tokens with a colon or dots in them, and some with no digit. */
const TOKEN_IN_PATH = /^(?=.*[a-z][A-Z].*[a-z][A-Z]|.*\d[a-zA-Z].*\d[a-zA-Z])[\w+=:@.~%-]{20,}$/;
/** Letters mixed with digits, other than a version. It may be an ordinary name, so results keep it. */
const SHORT_CODE = /^(?!v\d+(alpha|beta)\d*$)(?=.*\d[a-z]|.*[a-z]\d+[a-z]|[a-z]+\d{3})[a-z\d]{6,}$/i;
/** A part of a query that has no name. Base64 may end in "=". */
const UNNAMED = /^[^=]*$|^[^=]{16,}=+$/;
/** A plain word or a small number, which results may rightly hold too. */
const COMMONPLACE = /^([A-Z]?[a-z]{1,9}|.{1,4})$/;
/** Blanking anything shorter, wherever it stands, would mangle ordinary text. */
const SHORTEST_ALONE = 4;

/** The credentials of a server or webhook, in the forms in which it may echo them. */
export function secretsOf(entry: Pick<ServerEntry, 'transport'> | WebhookEntry): string[] {
  const place = 'transport' in entry ? entry.transport : entry;
  const found =
    'command' in place
      ? [...Object.entries(place.env), ...place.args.map(namedArgument)].flatMap(inSetting)
      : [
          ...(place.personal?.secrets ?? secretsOfEndpoint(place)),
          ('oauth' in place && place.oauth?.clientSecret) || '',
        ];
  return [...new Set(found)].filter((secret) => secret.length >= SHORTEST_ALONE);
}

/** The fixed arguments that are named as credentials. */
export function secretArguments({ fixedArguments = {} }: ToolPolicy): string[] {
  return Object.entries(fixedArguments)
    .flatMap(([name, value]) => (MASKED_KEY.test(name) ? String(value) : []))
    .filter((secret) => secret.length >= SHORTEST_ALONE);
}

/** The API masks every header and query value, since any name may be given to a key. So each of them counts. */
export function secretsOfEndpoint({ url, headers }: Endpoint): string[] {
  return [...Object.entries(headers).flatMap(inHeader), ...inUrl(url)];
}

/** A URL without the parts that may hold secrets. */
export function discreet(url: string): string {
  const [, origin = '', path = '', rest = ''] = /^((?:[^/?#]*\/\/)?[^/?#]*)([^?#]*)(.*)$/s.exec(url) ?? [];
  // In a command line, a word with slashes may be a file's path.
  const isUrl = origin.includes('//');
  const mask = (part: string) => (isUrl && (isTokenInPath(part) || SHORT_CODE.test(part)) ? '***' : part);
  return (
    origin.replace(/(?<=\/\/).*@/s, '***@') +
    path.split('/').map(mask).join('/') +
    rest.replace(
      /(?<=^\?|[&#])[^&#]+/g,
      (part) => `${UNNAMED.test(part) ? '' : part.replace(/=.*/s, '=')}***`,
    )
  );
}

function isTokenInPath(part: string): boolean {
  return TOKEN_LIKE.test(part) || TOKEN_IN_PATH.test(part);
}

/** The header that a URL's userinfo stands for. */
export function basicAuthorization({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(percentDecode(`${username}:${password}`)).toString('base64')}`;
}

function inHeader([name, written]: [string, string]): string[] {
  const [, scheme, value = ''] = /^(?:(Bearer|Basic|Token) +)?(.*)$/is.exec(written) ?? [];
  if (placeholdersIn(value).length > 0)
    return literalsIn(value).filter((part) => !COMMONPLACE.test(part) && /\d/.test(part));
  if (scheme?.toLowerCase() === 'basic') return [value, ...inLogin(Buffer.from(value, 'base64').toString())];
  const cookies = /^cookie$/i.test(name)
    ? value.split(/; */).flatMap((pair) => inPair('', '', pair.replace(/^.*?=/, '')))
    : [];
  return [...inPair(name, ': ', value), ...cookies];
}

function inUrl(address: string): string[] {
  const url = URL.parse(address);
  if (!url) return [];
  const basic = basicAuthorization(url);
  const unnamed = url.search.split(/[?&]/).filter((part) => UNNAMED.test(part));
  return [
    ...(basic ? [...inHeader(['authorization', basic]), url.password] : []),
    ...url.pathname.split('/').filter(isTokenInPath),
    ...unnamed.flatMap((part) => inPair('', '', part)),
    ...[...url.searchParams].flatMap(([name, value]) => inPair(name, '=', value)),
  ];
}

/** With no password, the user name is the key. */
function inLogin(login: string): string[] {
  const [user = '', password] = login.split(/:(.*)/s);
  return [login, password || user];
}

/** A value that may well be ordinary text is blanked only where it follows its name. */
function inPair(name: string, separator: string, value: string): string[] {
  if (ORDINARY_NAME.test(name) || value === '') return [];
  const standsAlone = SECRET_NAME.test(name) ? value.length >= SHORTEST_ALONE : !COMMONPLACE.test(value);
  return standsAlone ? [value] : name ? [name + separator + value] : [];
}

/** Reads `--name=value`, `Name: value` and `--name value`. */
function namedArgument(argument: string, index: number, all: string[]): [string, string] {
  const [, name, value] = /^([\w-]+)(?:=|: *(?!\/\/))(?:bearer +)?(.*)$/is.exec(argument) ?? [];
  const before = all[index - 1] ?? '';
  return [name ?? (/^-[\w-]+$/.test(before) ? before : ''), value ?? argument];
}

/** A program's paths and plain settings are left out, since its results rightly hold them. */
function inSetting([name, value]: [string, string]): string[] {
  if (/^[\w+]+:\/\//.test(value) && URL.canParse(value)) return inUrl(value);
  const isSecret =
    SECRET_NAME.test(name) && !/(file|path|dir)$/i.test(name) && !/^(true|false|none)$/i.test(value);
  return isSecret || TOKEN_LIKE.test(value) ? [value] : [];
}
