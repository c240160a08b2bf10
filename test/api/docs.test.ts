import { execFile } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/base/package.ts';
import { httpMock } from '../support/mcp.ts';
import { API_TOKEN } from '../support/node.ts';
import { EVENT_SCHEMA, expectToFit, testApi } from './support.ts';

const page = readFileSync(packageFile('docs/api.md'), 'utf8');
const [example = '', event = '', verifier = ''] = [...page.matchAll(/^```js(?:on)?\n(.*?)^```/gms)].map(
  ([, text]) => text,
);

async function run(script: string) {
  const env = { COMPERE_API_TOKEN: API_TOKEN };
  return (await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], { env })).stdout;
}

test('the example runs, and the page names every route and metric', async () => {
  const { url } = await testApi();
  const script = example
    .replace('http://127.0.0.1:4747', url)
    .replace('https://tickets.example.com/mcp', (await httpMock()).url);
  expect(await run(script)).toMatch(/\/a\/link_.*\n.*\/c\/.*\nSo far: Welcome to the museum/);

  const { paths }: any = await (await fetch(`${url}/openapi.json`)).json();
  const metrics = await (
    await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${API_TOKEN}` } })
  ).text();
  const names = [
    ...Object.keys(paths).map((path) => path.replace('/v1', '')),
    ...metrics.match(/(?<=# TYPE )\w+/g)!,
  ];
  expect(names.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});

test('the event has the real shape, and the check takes only its own signature', async () => {
  expectToFit(EVENT_SCHEMA, JSON.parse(event));
  const signed = { 'x-signature-256': createHmac('sha256', 'secret').update(event).digest('hex') };
  const cases = JSON.stringify([
    [event, signed],
    [`${event} `, signed],
    [event, {}],
  ]);
  expect(
    await run(`${verifier}; console.log(${cases}.map((given) => isGenuine(...given, 'secret')).join())`),
  ).toBe('true,false,false\n');
});
