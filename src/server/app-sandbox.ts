import { isIP } from 'node:net';
import type { AppDomains } from '../protocol/apps.ts';

const MOST_DOMAINS = 32;
/** These hold only what the app has made itself. A worker from one of them inherits the policy. */
const OWN_DATA = ['blob:', 'data:'];
/** One host, or all beneath one. Nothing that it matches can end a source or a directive. */
const SOURCE =
  /^(?:(?:https?|wss?):\/\/)?(\*\.(?=[a-z\d-]+\.))?([a-z\d-]+(?:\.[a-z\d-]+)*)(?::(\d{1,5}))?(?:\/[\w./@~-]*)?$/i;

/** Keeps the declared domains that are well formed and are not this server, which is at `own`. */
export function checkDomains(declared: AppDomains, own: readonly URL[]): AppDomains {
  const check = (sources: string[]) =>
    sources
      .filter((source) => isElsewhere(source, own))
      .map((source) => (source.includes('://') ? source : `https://${source}`))
      .slice(0, MOST_DOMAINS);
  return {
    connectDomains: check(declared.connectDomains),
    resourceDomains: check(declared.resourceDomains),
    frameDomains: check(declared.frameDomains),
    baseUriDomains: check(declared.baseUriDomains),
  };
}

/** `sandbox` gives the page an origin of its own however it is opened, and `'self'` is never allowed. */
export function sandboxPolicy(declared: AppDomains, own: readonly URL[]): string {
  const { connectDomains, resourceDomains, frameDomains, baseUriDomains } = checkDomains(declared, own);
  const resources = [...OWN_DATA, ...resourceDomains];
  const directives = {
    sandbox: ['allow-scripts', 'allow-forms'],
    'default-src': [],
    'script-src': ["'unsafe-inline'", "'unsafe-eval'", ...resources],
    'worker-src': OWN_DATA,
    'style-src': ["'unsafe-inline'", ...resources],
    'img-src': resources,
    'media-src': resources,
    'font-src': resources,
    'connect-src': [...OWN_DATA, ...connectDomains],
    'frame-src': frameDomains,
    'base-uri': baseUriDomains,
    'object-src': [],
    'form-action': [],
  };
  return Object.entries(directives)
    .map(([name, sources]) => `${name} ${sources.join(' ') || "'none'"}`)
    .join('; ');
}

function isElsewhere(source: string, own: readonly URL[]): boolean {
  const [, wildcard, name, port = ''] = SOURCE.exec(source) ?? [];
  const host = name && URL.parse(`http://${name}`)?.hostname;
  if (!host) return false;
  // Any address, and any name of this machine, may lead to the port that we listen on.
  const mayBeUs = isIP(host) || /(^|\.)localhost$/.test(host);
  const names = ({ hostname }: URL) => hostname === host || (wildcard && hostname.endsWith(`.${host}`));
  return !own.some((url) => usual(url.port) === usual(port) && (mayBeUs || names(url)));
}

/** A policy lets port 80 stand for 443 too. */
function usual(port: string): number {
  return [0, 80].includes(Number(port)) ? 443 : Number(port);
}
