/** The words of a text in lower case, with no punctuation and no apostrophes. */
export function wordsOf(text: string): string[] {
  return (
    text
      .toLowerCase()
      .replace(/['’]/g, '')
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  );
}

/** An identifier as words: `readTextFile` and `read_text_file` give "read text file". */
export function inWords(identifier: string): string {
  return wordsOf(identifier.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')).join(' ');
}
