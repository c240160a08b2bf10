import { hashOf, newToken } from '../../base/tokens.ts';
import type { Settings } from '../../store/settings.ts';

/** `given` is `COMPERE_API_TOKEN`, which takes the place of the stored one. */
export async function isOperator(settings: Settings, given: string | undefined, token: string) {
  return hashOf(token) === (given ? hashOf(given) : await settings.get('api_token_hash'));
}

/** Undefined if the database has a token already. Only its hash is kept, so it can be shown only now. */
export async function firstApiToken(settings: Settings): Promise<string | undefined> {
  const token = newApiToken();
  return (await settings.putFirst('api_token_hash', hashOf(token))) ? token : undefined;
}

export async function replaceApiToken(settings: Settings): Promise<string> {
  const token = newApiToken();
  await settings.put('api_token_hash', hashOf(token));
  return token;
}

/** The prefix lets secret scanners find it, and stops it from being read as a flag. */
function newApiToken(): string {
  return `compere_${newToken()}`;
}
