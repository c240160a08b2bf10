import { CompereError } from './errors.ts';

/** The one way out to the network. It is injected everywhere; the linter forbids the global. */
export type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;

/** The address guard turned a connection down, so nothing was sent. */
export class AddressRefused extends CompereError {}

export const REDIRECTS = [301, 302, 303, 307, 308];

export function isWebUrl(url: string): boolean {
  return /^https?:\/\//i.test(url) && URL.canParse(url);
}
