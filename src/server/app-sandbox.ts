import { isIP } from 'node:net';
import type { AppDomains } from '../protocol/apps.ts';

const MOST_DOMAINS = 32;
/** One host, or all beneath one. Nothing that it matches can end a source or a directive. */
const SOURCE =
  /^(?:(?:https?|wss?):\/\/)?(\*\.(?=[a-z\d-]+\.))?([a-z\d-]+(?:\.[a-z\d-]+)*)(?::(\d{1,5}))?(?:\/[\w./@~-]*)?$/i;

/** An opaque origin has no storage, and merely asking for it throws. This lasts as long as the app does. */
const STORAGE = `for (const name of ['localStorage', 'sessionStorage']) {
  const store = Object.create({
    getItem: (key) => (Object.hasOwn(store, key) ? String(store[key]) : null),
    setItem: (key, value) => void (store[key] = String(value)),
    removeItem: (key) => void delete store[key],
    clear: () => Object.keys(store).forEach((key) => delete store[key]),
    key: (at) => Object.keys(store)[at] ?? null,
    get length() { return Object.keys(store).length; },
  });
  Object.defineProperty(window, name, { value: store });
}`;

/**
 * The sandbox proxy. It puts the app in a frame of its own, which inherits this page's policy and
 * cannot navigate out of it, and passes messages between that frame and the stage.
 */
export const SANDBOX_PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<title>App</title>
<style>html, body, iframe { display: block; width: 100%; height: 100%; margin: 0; border: 0 }</style>
<body>
<script>
  const RESERVED = 'ui/notifications/sandbox-';
  const app = document.createElement('iframe');
  app.title = 'App';
  app.sandbox = 'allow-scripts allow-forms';
  addEventListener('message', ({ source, data }) => {
    const isReserved = String(data?.method).startsWith(RESERVED);
    if (source === app.contentWindow) {
      if (!isReserved) parent.postMessage(data, '*');
    } else if (source === parent && !isReserved) {
      app.contentWindow?.postMessage(data, '*');
    } else if (source === parent && data.method === RESERVED + 'resource-ready') {
      app.srcdoc = '<script>{' + ${JSON.stringify(STORAGE)} + '}</' + 'script>' + data.params.html;
      document.body.append(app);
    }
  });
  parent.postMessage({ jsonrpc: '2.0', method: RESERVED + 'proxy-ready', params: {} }, '*');
</script>
`;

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
  const directives = {
    sandbox: ['allow-scripts', 'allow-forms'],
    'default-src': [],
    'script-src': ["'unsafe-inline'", ...resourceDomains],
    'style-src': ["'unsafe-inline'", ...resourceDomains],
    'img-src': ['data:', ...resourceDomains],
    'media-src': ['data:', ...resourceDomains],
    'font-src': resourceDomains,
    'connect-src': connectDomains,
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
