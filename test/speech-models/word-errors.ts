import { isMark, spokenWords } from '../../src/speech/spoken-words.ts';

/** Compares words as they are said, so that "Mr." equals "mister" and "25%" equals "twenty-five percent". */
export function wordErrors(reference: string, heard: string): { errors: number; words: number } {
  const [expected, actual] = [wordsOf(reference), wordsOf(heard)];
  let row = [...Array(actual.length + 1).keys()];
  for (const [i, word] of expected.entries()) {
    const next = [i + 1];
    for (const [j, other] of actual.entries()) {
      next.push(Math.min(row[j]! + Number(word !== other), row[j + 1]! + 1, next[j]! + 1));
    }
    row = next;
  }
  return { errors: row.at(-1)!, words: expected.length };
}

function wordsOf(text: string): string[] {
  return spokenWords(text)
    .filter((word) => !isMark(word))
    .map((word) => word.text.toLowerCase().replace(/^ok$/, 'okay'));
}

/** Prints each mistake and the total, and gives the word error rate. */
export function report(title: string, pairs: [reference: string, heard: string][]): number {
  const total = { errors: 0, words: 0 };
  const lines: string[] = [];
  for (const [reference, heard] of pairs) {
    const { errors, words } = wordErrors(reference, heard);
    total.errors += errors;
    total.words += words;
    if (errors > 0) lines.push(`  "${reference}" was heard as "${heard}"`);
  }
  const rate = total.errors / total.words;
  console.log(
    [`${title}: ${total.errors} errors in ${total.words} words, ${(rate * 100).toFixed(1)}%`, ...lines].join(
      '\n',
    ),
  );
  return rate;
}
