const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]\p{M}*/gu;

/** The words of a text in lower case, with no punctuation. In Han and kana, each character counts as one. */
export function wordsOf(text: string): string[] {
  return lettersInRuns(text.replace(UNSPACED, ' $& '));
}

/** An identifier as words: `readTextFile` and `read_text_file` give "read text file". */
export function inWords(identifier: string): string {
  return lettersInRuns(identifier.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')).join(' ');
}

function lettersInRuns(text: string): string[] {
  return (
    text
      .toLowerCase()
      .replace(/['’]/g, '')
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  );
}
