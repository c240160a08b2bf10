import { expect, test } from 'vitest';
import { masked, unmasked } from '../../src/config/write-only.ts';
import { withProfile, workspace } from './support.ts';

test('a profile gives its vocabulary and its pronunciations', async () => {
  const agent = await workspace({
    'home/config.yml': `interactive_profiles:
  default:
    vocabulary: [Cortado, " Dr. Okonjo", Cortado, 007]
    pronunciations: { Okonjo: oh-KON-joh }
`,
  }).load();
  expect(agent.vocabulary).toEqual(['Cortado', 'Dr. Okonjo', '007']);
  expect(agent.pronunciations).toEqual({ Okonjo: 'oh-KON-joh' });
});

const many = Array.from({ length: 501 }, (_, index) => `word${index}`);

test.each([
  [{ vocabulary: 'Cortado' }, /vocabulary is not valid\. It takes a list/],
  [{ vocabulary: ['Cortado', ' '] }, /vocabulary\[1\] is not valid\. It takes a word or a name/],
  [{ vocabulary: ['a'.repeat(81)] }, /at most 80 characters/],
  [{ vocabulary: many }, /at most 500 entries/],
  [{ pronunciations: ['Okonjo'] }, /It takes words and their respellings/],
  [{ pronunciations: { Okonjo: '' } }, /pronunciations\.Okonjo is not valid\. It takes a respelling/],
  [{ pronunciations: { ' ': 'oh' } }, /before each respelling/],
  [{ pronunciations: Object.fromEntries(many.map((word) => [word, 'oh'])) }, /at most 500 entries/],
])('mistake %# is refused with its place and remedy', async (profile, message) => {
  expect(await workspace(withProfile(profile)).refusal()).toMatch(message);
});

test('a word that ends like the name of a secret is not hidden', () => {
  const definition = { pronunciations: { Hickey: 'HIK-ee', Curl: 'KURL' } };
  expect(masked(definition)).toEqual(definition);
  expect(unmasked(definition, {})).toEqual(definition);
});
