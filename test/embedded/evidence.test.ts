import { expect, test } from 'vitest';
import { excerptOf } from '../../src/providers/embedded/documents/excerpt.ts';
import { unfoundedDetails } from '../../src/providers/embedded/evidence/details.ts';
import { evidenceIn } from '../../src/providers/embedded/evidence/evidence.ts';
import { mentionsIn } from '../../src/providers/embedded/evidence/mentions.ts';
import { called, promptOf, user } from './support.ts';

test.each([
  ['a 12-ounce latte', ['twelve ounce', 'latte']],
  ['with almond milk', ['almond milk']],
  ['a capuccino with milk', ['cappuccino', 'milk']],
  ['see you later', []],
])('%j names %j', (text, named) => {
  const values = ['twelve ounce', 'milk', 'almond milk', 'cappuccino', 'latte'];
  const mentions = mentionsIn(
    text,
    values.map((value) => ({ field: value, value })),
  );
  expect(mentions.map(({ value }) => value)).toEqual(named);
});

test.each([
  ['It is 3:05 PM on Monday, March 1.', []],
  ['It came to about 12 euros, and Nina paid.', []],
  ["It was Nina's, and James's too.", []],
  ['It came to 14 euros.', ['14']],
  ['It came to forty euros.', ['forty']],
  ['It was paid by Omar, see bill.pdf.', ['Omar', 'bill.pdf']],
])('after a result, %j makes up %j', (sentence, details) => {
  const result = called(
    'till/last',
    {},
    '{"at": "2027-03-01T15:05", "total": 11.96, "by": "Nina", "for": "James"}',
  );
  expect(unfoundedDetails(sentence, evidenceIn(promptOf([], user('Well?'), ...result), []))).toEqual(details);
});

test.each([
  ['a wrapped line', 'Hours', 'We are open on\nweekdays only.', 'We are open on weekdays only.'],
  [
    'an exception',
    'Dogs',
    'Dogs are welcome. However, not in the cafe.',
    'Dogs are welcome. However, not in the cafe.',
  ],
  [
    "a heading's question",
    'FAQ > Are dogs allowed?',
    'No. Guide dogs are.',
    'Are dogs allowed? No. Guide dogs are.',
  ],
  [
    'what goes on about it',
    'Shop',
    'We sell ice. It is cheap. Dogs are welcome.',
    'We sell ice. It is cheap.',
  ],
  ['a list', 'Leave at home', '- Glass\n- Knives', 'Leave at home: Glass; Knives.'],
  ['a row', 'row 2', 'Item: Day pass; Price: £11', 'Day pass; Price: £11.'],
])('a quote is said with what it needs: %s', (_, place, text, spoken) => {
  expect(excerptOf({ document: 'guide', place, text }).quotes[0].spoken).toBe(spoken);
});
