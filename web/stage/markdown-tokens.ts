import type { Lexer, Token } from 'marked';
import { useEffect, useMemo, useState } from 'preact/hooks';

/** Most of what a presenter says has none of this, and needs no lexer. */
const MARKUP = /[*_`~[#|>&\\]|^\s*([-+]|\d+[.)])|https?:|www\./m;
/** Past these the lexer slows sharply or overflows its stack, and no real text comes near them. */
const TOO_NESTED = /[*_~[]{40}|(?:> ?|[*+-] |\d\. ){40}/;
const MAX_MARKS = 4000;

let lexer: typeof Lexer | undefined;

/** Markdown's tokens. Until the lexer has been fetched, or if it cannot be, the text is one plain token. */
export function useTokens(markdown: string): Token[] {
  const text = markdown.trim();
  const wanted = useMemo(
    () => MARKUP.test(text) && !TOO_NESTED.test(text) && text.split(/[*_~[]/).length <= MAX_MARKS,
    [text],
  );
  const [, setLoaded] = useState(false);
  const ready = wanted ? lexer : undefined;
  useEffect(() => {
    if (!wanted || ready) return;
    import('marked').then(
      (marked) => {
        lexer = marked.Lexer;
        setLoaded(true);
      },
      () => {},
    );
  }, [wanted]);
  return useMemo(
    () => ready?.lex(text, { gfm: true, breaks: true }) ?? [{ type: 'plain', raw: text, text }],
    [text, ready],
  );
}
