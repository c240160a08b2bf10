import { isObject, parseJson } from '../base/json.ts';
import type { RemoteModelChoice } from '../config/agent.ts';

const LONGEST_QUOTE = 300;
const DEEPEST_MESSAGE = 8;
/** This much of a secret gives it away, however the rest was cut, escaped or wrapped. */
const TELLING_LENGTH = 8;
/** OpenAI and gateways quote both ends of a wrong key, with stars or dots between. */
const MASKED_KEY = /\*{4}|\bsk-\w*\.{3}\w/;
const SECRET_PARAMETER = /key|token|secret|sig|code|pass/i;

export type Credentials = Pick<RemoteModelChoice, 'apiKey' | 'aws' | 'baseUrl'>;

/** The sentence for people in an error or its body, which every service nests in its own way. */
export function messageIn(said: unknown, depth = 0): string | undefined {
  if (depth > DEEPEST_MESSAGE) return undefined;
  const within = (inner: unknown) => messageIn(inner, depth + 1);
  if (typeof said === 'string') return within(parseJson(said)) ?? (said || undefined);
  if (Array.isArray(said)) return within(said[0]);
  if (!isObject(said)) return undefined;
  return within(said.error) ?? within(said.message) ?? within(said.detail) ?? within(said.err_msg);
}

/** A service's own words, short and without secrets. Errors are stored, so all that they quote passes here. */
export function quote(said: string, credentials: Credentials): string {
  const fragments = secretsOf(credentials).flatMap(fragmentsOf);
  const isSecret = (word: string) => MASKED_KEY.test(word) || fragments.some((part) => word.includes(part));
  return said
    .slice(0, 10 * LONGEST_QUOTE)
    .split(/[\s\p{Cc}]+/u)
    .map((word) => (isSecret(word) ? '[key]' : word))
    .join(' ')
    .slice(0, LONGEST_QUOTE)
    .replace(/^ |[. ]+$/g, '');
}

function secretsOf({ apiKey, aws, baseUrl }: Credentials): string[] {
  const url = baseUrl ? new URL(baseUrl) : undefined;
  const inQuery = [...(url?.searchParams ?? [])].map(([name, value]) => SECRET_PARAMETER.test(name) && value);
  return [
    apiKey,
    aws?.accessKeyId,
    aws?.secretAccessKey,
    aws?.sessionToken,
    url?.password,
    ...inQuery,
  ].flatMap((secret) => (secret || '').match(/[^\s\p{Cc}]+/gu) ?? []);
}

function fragmentsOf(secret: string): string[] {
  const length = Math.max(secret.length - TELLING_LENGTH + 1, 1);
  return Array.from({ length }, (_, at) => secret.slice(at, at + TELLING_LENGTH));
}
