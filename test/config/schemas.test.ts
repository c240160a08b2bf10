import { readFileSync } from 'node:fs';
import { Validator } from '@cfworker/json-schema';
import { parse as parseJsonc } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { packageFile } from '../../src/base/package.ts';
import { jsonSchemas } from '../../src/config/json-schemas.ts';

const read = (path: string) => readFileSync(packageFile(path), 'utf8');
const accepts = (schema: string, value: unknown) =>
  new Validator(JSON.parse(read(`schema/${schema}.schema.json`)), '7').validate(value).valid;

test.each(jsonSchemas())(
  'schema/%s is current (`npx vitest run test/config -u` writes it)',
  async (file, schema) => {
    await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(`../../schema/${file}`);
  },
);

test('an editor accepts the examples', () => {
  expect(accepts('config', parseYaml(read('examples/configs/config.yml')))).toBe(true);
  expect(accepts('settings', parseJsonc(read('examples/configs/settings.jsonc')))).toBe(true);
  expect(accepts('mcp-config', parseJsonc(read('examples/configs/mcp.jsonc')))).toBe(true);
});

test('an editor knows aliases, and marks misspelt keys and wrong words', () => {
  const withEntry = (entry: object) =>
    accepts('config', { interactive_profiles: { default: { tools: [entry] } } });
  expect(withEntry({ server_url: 'https://a.test', auth_token: 't' })).toBe(true);
  expect(withEntry({ url: 'https://a.test', alowed_tools: [] })).toBe(false);
  expect(withEntry({ url: 'https://a.test', require_approval: 'rarely' })).toBe(false);
});
