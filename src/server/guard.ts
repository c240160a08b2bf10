import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';

/**
 * Why a request must be turned away, if it must. A host name that we do not know may have been
 * pointed at us by another site, and another site's page may call us only if it is among `sites`.
 */
export function refusal(
  { host, origin }: IncomingHttpHeaders,
  knownNames: readonly string[],
  sites: readonly string[],
): string | undefined {
  const name = URL.parse(`http://${host}`)?.hostname.replace(/^\[|\]$/g, '');
  if (!host || !name || !(isIP(name) || name === 'localhost' || knownNames.includes(name))) {
    return 'Compere does not answer to this host name. Start it with --public-url set to the address you are using.';
  }
  if (origin === undefined || sites.includes(origin)) return undefined;
  const site = URL.parse(origin);
  // A proxy may put its own name in Host, but the page's origin is then the public one.
  const isOurs = site && (site.host === host.toLowerCase() || knownNames.includes(site.origin));
  return isOurs
    ? undefined
    : "This request came from another site, which is not among the agent's `origins`.";
}
