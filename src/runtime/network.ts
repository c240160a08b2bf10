import dns from 'node:dns/promises';
import type { AssetContext } from '../assets/types.ts';
import type { Fetch } from '../base/http.ts';
import type { Origin } from '../config/agent.ts';
import { isPublic } from '../network/addresses.ts';
import { createFetch, peerOf } from '../network/fetch.ts';
import { AddressGuard, hostOf } from '../network/guard.ts';
import { createOpenSocket } from '../network/socket.ts';

export type Reach = Pick<AssetContext, 'fetch' | 'openSocket'>;

/** Where Compere may connect, which depends on who gave it the address. */
export interface Network {
  reach(origin: Origin): Reach;
  /** For a server, and for the URLs that it hands out. Redirects are the caller's to follow. */
  fetchFor(origin: Origin, url: string): Fetch;
  /** Why a URL that came over the network is refused as it stands, if it is. It looks no name up. */
  refusal(url: string): string | undefined;
}

/** `allowed` lists the private places that a URL from the network may still reach. */
export function createNetwork({ fetch, openSocket }: Reach, allowed: readonly string[]): Network {
  const guard = new AddressGuard(allowed);
  const guarded = { fetch: createFetch(guard), openSocket: createOpenSocket(guard) };
  return {
    reach: (origin) => (origin === 'operator' ? { fetch, openSocket } : guarded),
    fetchFor: (origin, url) =>
      origin === 'operator' ? aroundServer(url, fetch, guarded.fetch) : guarded.fetch,
    refusal: (url) => (URL.canParse(url) ? guard.refusal(new URL(url))?.message : undefined),
  };
}

/** An operator's server may be anywhere, but only one that is itself private may name private places. */
function aroundServer(url: string, open: Fetch, guarded: Fetch): Fetch {
  // Its name may resolve to anything the next time, so the address that answered has the last word.
  let answeredInPublic = false;
  return async (input, init) => {
    const server = new URL(url);
    if (new URL(input instanceof Request ? input.url : input).origin !== server.origin) {
      const isTrusted = !answeredInPublic && (await isPrivate(server));
      return (isTrusted ? open : guarded)(input, init);
    }
    const response = await open(input, init);
    const peer = peerOf(response);
    answeredInPublic ||= peer !== undefined && isPublic(peer);
    return response;
  };
}

async function isPrivate(server: URL): Promise<boolean> {
  const found = await dns.lookup(hostOf(server), { all: true }).catch(() => []);
  return found.some(({ address }) => !isPublic(address));
}
