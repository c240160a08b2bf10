import { useState } from 'preact/hooks';
import { useWindowEvent } from '../stage/hooks.ts';

export type Query = Record<string, string | undefined>;

/** Where the address is, as `#/PART/PART?QUERY`. */
export function useRoute(): { parts: string[]; query: Query } {
  const [hash, setHash] = useState(location.hash);
  useWindowEvent('hashchange', () => setHash(location.hash));
  const [place = '', search] = hash.replace(/^#\/?/, '').split('?');
  return { parts: place.split('/').map(decoded), query: Object.fromEntries(new URLSearchParams(search)) };
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** For filters, whose every change is not a step for the back button. */
export function refine(hash: string): void {
  location.replace(hash);
}

export function go(hash: string): void {
  location.hash = hash;
}
