import { unescape as unescapeUrl } from 'node:querystring';
import type { ServerEntry } from '../../config/agent.ts';
import { secretsOf as secretsOfEndpoint } from '../../config/secrets.ts';

const SECRET_NAME = /key|token|secret|passw|auth|credential|cookie|signature|(^|[_-])(pat|pass|pwd|sig)$/i;
/** Long, unbroken, and with both letters and digits. */
const TOKEN_LIKE = /^(?=.*\d)(?=.*[a-z])[\w+=-]{20,}$/i;
/** Blanking anything shorter would mangle ordinary text. */
const SHORTEST = 6;

/** The credentials in an entry. Paths and plain settings are left out, since results rightly hold them. */
export function secretsOf({ transport }: Pick<ServerEntry, 'transport'>): string[] {
  const found =
    transport.kind === 'http'
      ? [...secretsOfEndpoint(transport), ...inUrl(transport.url), transport.oauth?.clientSecret ?? '']
      : [...Object.entries(transport.env), ...transport.args.map(namedArgument)].flatMap(inSetting);
  return [...new Set(found)].filter((secret) => secret.length >= SHORTEST);
}

/** Takes the secrets out of a message, and the userinfo and query out of every URL in it. */
export function scrub(text: string, secrets: readonly string[]): string {
  return [...secrets]
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text)
    .replace(/(:\/\/)[^\s/]*@/g, '$1')
    .replace(/(\/[^\s?"'/]*)\?[^\s"']+/g, '$1');
}

/** The header that a URL's userinfo stands for. */
export function basicAuthorization({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(unescapeUrl(`${username}:${password}`)).toString('base64')}`;
}

/** Reads `--name=value`, `Name: value` and `--name value`. */
function namedArgument(argument: string, index: number, all: string[]): [string, string] {
  const [, name, value] = /^([\w-]+)(?:=|: *(?!\/\/))(?:bearer +)?(.*)$/is.exec(argument) ?? [];
  const before = all[index - 1] ?? '';
  return [name ?? (/^-[\w-]+$/.test(before) ? before : ''), value ?? argument];
}

function inSetting([name, value]: [string, string]): string[] {
  if (/^[\w+]+:\/\//.test(value) && URL.canParse(value)) return inUrl(value);
  const isSecret = SECRET_NAME.test(name) && !/(file|path|dir)$/i.test(name);
  return isSecret || TOKEN_LIKE.test(value) ? [value] : [];
}

function inUrl(address: string): string[] {
  if (!URL.canParse(address)) return [];
  const url = new URL(address);
  const userinfo = url.password || url.username;
  return [
    userinfo,
    unescapeUrl(userinfo),
    basicAuthorization(url)?.slice('Basic '.length) ?? '',
    ...url.pathname.split('/').filter((segment) => TOKEN_LIKE.test(segment)),
    ...[...url.searchParams].flatMap(inSetting),
  ];
}
