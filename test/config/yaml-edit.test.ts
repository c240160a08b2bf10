import { expect, test } from 'vitest';
import { parseDocument } from 'yaml';
import { appendItem, removeItem } from '../../src/config/yaml-edit.ts';

const PATH = ['a', 'list'];

test.each([
  ['an empty file', '', 'a:\n  list:\n    - n: 9\n'],
  ['a file of comments', '# mine', '# mine\na:\n  list:\n    - n: 9\n'],
  ['a file of {}', '{}\n', '\na:\n  list:\n    - n: 9\n'],
  ['a missing branch', 'b:   1  # one\n# end\n', 'b:   1  # one\na:\n  list:\n    - n: 9\n# end\n'],
  ['a branch of {}', 'a: {} # none\nb: 1\n', 'a: # none\n  list:\n    - n: 9\nb: 1\n'],
  ['a blank list', 'a:\n  list: # soon\n  b: 1\n', 'a:\n  list: # soon\n    - n: 9\n  b: 1\n'],
  ['a list of []', 'a:\n    list: []', 'a:\n    list:\n      - n: 9\n'],
  [
    'a map that ends in a text block',
    'a:\n  b: |\n    x\n\nc: 1\n',
    'a:\n  b: |\n    x\n  list:\n    - n: 9\n\nc: 1\n',
  ],
  ['a map that ends in a blank', 'a:\n  b:\nc: 1\n', 'a:\n  b:\n  list:\n    - n: 9\nc: 1\n'],
  [
    'an unindented list',
    'a:\n  list:\n  - n: 1 # one\n\n  # b\n  b: 1\n',
    'a:\n  list:\n  - n: 1 # one\n  - n: 9\n\n  # b\n  b: 1\n',
  ],
  ['a list on one line', 'a: {list: [{n: 1}]}\n', 'a: {list: [{n: 1}, {"n":9}]}\n'],
  ['a file with CRLF', 'a:\r\n  list:\r\n    - n: 1\r\n', 'a:\r\n  list:\r\n    - n: 1\r\n    - n: 9\r\n'],
])('adds to %s', (_, before, after) => {
  expect(appendItem(before, parseDocument(before), PATH, { n: 9 })).toBe(after);
});

const TWO =
  'a:\n  list:\n    - n: 1 # one\n      m: [1]\n    # two - the last\n    -\n      n: 2\n  # b\n  b: 1\n';

test.each([
  [TWO, 0, 'a:\n  list:\n    # two - the last\n    -\n      n: 2\n  # b\n  b: 1\n'],
  [TWO, 1, 'a:\n  list:\n    - n: 1 # one\n      m: [1]\n    # two - the last\n  # b\n  b: 1\n'],
  ['a:\n  list: # mine\n    - n: 1\nb: 1\n', 0, 'a:\n  list: [] # mine\nb: 1\n'],
  ['a:\n  list: [{n: 1}, {n: 2}]\n', 0, 'a:\n  list: [{n: 2}]\n'],
  ['a:\n  list: [{n: 1}, {n: 2}]\n', 1, 'a:\n  list: [{n: 1}]\n'],
])('removes from %j at %i', (before, index, after) => {
  expect(removeItem(before, parseDocument(before), PATH, index)).toBe(after);
});
