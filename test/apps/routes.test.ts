import fc from 'fast-check';
import { expect, it } from 'vitest';
import { AppDomains } from '../../src/protocol/apps.ts';
import { checkDomains, sandboxPolicy } from '../../src/server/app-sandbox.ts';
import { testServer } from '../support/host.ts';

const OWN = [new URL('https://talk.example.com'), new URL('http://localhost:4747')];
const kept = (...connectDomains: string[]) =>
  checkDomains(AppDomains.parse({ connectDomains }), OWN).connectDomains;

it('keeps well-formed domains', () => {
  const domains = [
    'https://api.example.com',
    'https://*.cdn.example.com',
    'wss://live.example.org:8443',
    'https://example.org/v1/',
    'http://localhost:3000',
  ];
  expect(kept(...domains, 'example.net')).toEqual([...domains, 'https://example.net']);
});

it.for([
  '*',
  'https:',
  'data:',
  "'self'",
  'https://*.com',
  'https://*.com/a.b',
  'http://localhost:*',
  'https://a.example; script-src *',
  'https://a.example\n',
  'https://a.example,b',
  'https://TALK.example.com:443',
  'http://talk.example.com:80/c/',
  'wss://talk.example.com',
  'https://*.example.com',
  'http://127.0.0.1:04747',
  'http://app.localhost:4747',
])('drops the domain %j', (domain) => {
  expect(kept(domain)).toEqual([]);
});

it('never lets a domain add a directive, a keyword or a second source', () => {
  const piece = fc.constantFrom('https://', 'a', '.b', '*', '/', ':1', ';', ' ', ',', "'", '\n', '%3B');
  const domain = fc.array(piece).map((pieces) => pieces.join(''));
  const shape = (connectDomains: string[]) =>
    sandboxPolicy(AppDomains.parse({ connectDomains }), OWN).replace(
      /connect-src blob: data:( https:\/\/[^\s;,']+)?;/,
      '',
    );
  fc.assert(
    fc.property(domain, (source) => shape([source]) === shape([])),
    { seed: 1, numRuns: 2000 },
  );
});

it('serves the sandbox without a network, and turns bad requests away', async () => {
  const { url, server } = await testServer({ agent: { servers: [] } });
  const domains = JSON.stringify({ connectDomains: [server.url] });
  const sandbox = await fetch(`${server.url}/apps/sandbox?${new URLSearchParams({ domains })}`);
  const policy = sandbox.headers.get('content-security-policy');
  expect(policy).toMatch(/^sandbox allow-scripts allow-forms; default-src 'none';.*connect-src blob: data:;/);
  expect(policy).not.toMatch(/'self'|http/);

  const status = async (link: string, body: string, headers = {}) =>
    (await fetch(`${link}/apps`, { method: 'POST', body, headers })).status;
  const request = JSON.stringify({ type: 'get_call', call: 'none' });
  expect(await status(`${server.url}/c/wrong`, request)).toBe(404);
  expect(await status(url, request, { Origin: 'null' })).toBe(403);
  expect(await status(url, request)).toBe(400);
  expect(await status(url, '{')).toBe(400);
  expect(await status(url, ' '.repeat(300_000))).toBe(413);
});
