import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { claimsAction } from '../../src/language/claims.ts';
import { phrasebookFor } from '../../src/language/index.ts';
import { answering, each, filling } from './answers.ts';

const sets = parse(readFileSync(new URL('fixtures/held-out.yml', import.meta.url), 'utf8'));

/** Each text with what it means and how it was read. A key is a language, any setting, and the meaning. */
function read(
  set: Record<string, string>,
  reader: (text: string, language: string, setting: string) => string,
) {
  return Object.entries(set).flatMap(([key, texts]) => {
    const [language = '', setting = '', meant = setting] = key.split(' ');
    return each(texts).map((text) => ({ language, text, meant, got: reader(text, language, setting) }));
  });
}

/** Prints the count of each outcome, and every text that was not read as it was meant. */
function report(rows: ReturnType<typeof read>): number {
  const counts: Record<string, number> = {};
  for (const { language, meant, got } of rows) {
    const key = `${language === 'en' ? 'English' : 'others'}: ${meant} as ${got}`;
    counts[key] = (counts[key] ?? 0) + 1;
  }
  const wrong = rows.filter(({ meant, got }) => meant !== got);
  console.log(counts, wrong.map(({ text, meant, got }) => `${meant} as ${got}: ${text}`).join('\n'));
  return 1 - wrong.length / rows.length;
}

test('claims', () => {
  const rows = read(sets.claims, (text, language) =>
    claimsAction(text, phrasebookFor(language)) ? 'claim' : 'none',
  );
  expect(report(rows)).toBeGreaterThan(0.8);
});

test('consent', () => {
  const outcomes = {
    once: 'yes',
    conversation: 'yes',
    always: 'yes',
    deny: 'no',
    other: 'model',
    unclear: 'again',
  };
  const rows = read(sets.consent, (text, language, tool) => outcomes[answering(tool, text, language)]);
  expect(report(rows)).toBeGreaterThan(0.7);
  expect(rows.filter(({ meant, got }) => got === 'yes' && meant !== 'yes')).toEqual([]);
});

test('forms', () => {
  const rows = read(sets.forms, (text, language, label) => {
    const got = filling(label, text.replace(/[[\]]/g, ''), language);
    if (!got.startsWith('=')) return 'remark';
    // Brackets mark the value, when it is not the whole text.
    return !text.includes('[') || text.includes(`[${got.slice(1)}]`) ? 'value' : 'untrimmed';
  });
  expect(report(rows)).toBeGreaterThan(0.8);
});
