import { expect, test } from 'vitest';
import { personalise } from '../../src/config/personalise.ts';
import { refusalOf, workspace } from './support.ts';

const config = (entry: string) => ({
  'config.yml': `interactive_profiles:\n  default:\n    variables: { plan: }\n    tools:\n      - url: https://clinic.example/mcp\n        ${entry}\n`,
});
const load = (entry: string) => {
  const place = workspace(config(entry));
  return { ...place, agent: place.load({ config: 'config.yml' }) };
};

test('fixed arguments keep their types and every digit', async () => {
  const { agent } = load(
    'fixed_arguments: { limit: 5, account: 1234567890123456789, of: { ids: ["{{visitor.id}}"] } }',
  );
  expect(personalise(await agent, { id: 'p17' }).servers[0]!.fixedArguments).toEqual({
    limit: 5,
    account: '1234567890123456789',
    of: { ids: ['p17'] },
  });
});

test('a variable with no default must be given', async () => {
  const agent = await load('headers: { X-Plan: "{{plan}}" }').agent;
  expect([
    personalise(agent).servers,
    personalise(agent, { variables: { plan: 'gold\r\nX: y' } }).servers,
  ]).toMatchObject([[], [{ transport: { headers: { 'X-Plan': 'gold%0D%0AX: y' } } }]]);
});

test.each(['fixed_arguments: { patient_id: {{visitor.id}} }', 'authToken: {{secrets.token}}'])(
  'a placeholder that YAML would misread is refused: %s',
  async (entry) => {
    expect(await refusalOf(load(entry).agent)).toContain('quotes');
  },
);

test.each([
  ['fixed_arguments: { key: "{{secrets.token}}" }', 'Secrets work only in'],
  ['headers: { X-Mail: "{{visitor.email}}" }', 'A visitor has an id and a name'],
])('a placeholder that would not be filled is warned of: %s', async (entry, words) => {
  const { agent, warnings } = load(entry);
  await agent;
  expect(warnings).toEqual([expect.stringContaining(words)]);
});
