import { convert, type HtmlToTextOptions } from 'html-to-text';
import { usageError } from '../../../base/errors.ts';
import type { Section } from '../passages.ts';
import { outlined } from './outline.ts';

/** A character that Unicode reserves for a program's own use. A heading comes out between two. */
const MARK = '\uFDD0';
const SKIPPED = ['img', 'nav', 'script', 'style', 'svg', 'template', 'title', '[hidden]'];

/** The parser's time grows with the square of the depth. */
const DEEPEST_NESTING = 5000;
/** Any tag but those that need no closing. */
const NESTING_TAG =
  /<(\/?)(?!(?:p|li|d[dt]|t[dhr]|option|[bh]r|wbr|img|input|link|meta|col|area|source)\b)[a-z][^<>]*(?<!\/)>/gi;

const OPTIONS: HtmlToTextOptions = {
  wordwrap: false,
  limits: { maxInputLength: Number.POSITIVE_INFINITY },
  formatters: {
    marked(element, walk, builder, { level }) {
      builder.openBlock();
      builder.addInline(`${MARK}${level}`);
      walk(element.children, builder);
      builder.addInline(MARK);
      builder.closeBlock();
    },
  },
  selectors: [
    ...[1, 2, 3, 4, 5, 6].map((level) => ({ selector: `h${level}`, format: 'marked', options: { level } })),
    ...SKIPPED.map((selector) => ({ selector, format: 'skip' })),
    ...['tr', 'dt', 'dd'].map((selector) => ({ selector, format: 'block' })),
    ...['td', 'th'].map((selector) => ({ selector, format: 'inlineSurround', options: { suffix: ' | ' } })),
    // Word puts a paragraph in every cell.
    ...['td > p', 'th > p'].map((selector) => ({
      selector,
      format: 'inlineSurround',
      options: { suffix: ' ' },
    })),
    { selector: 'a', options: { ignoreHref: true } },
  ],
};

function checkDepth(html: string): void {
  let depth = 0;
  for (const [, slash] of html.matchAll(NESTING_TAG)) {
    depth = Math.max(0, depth + (slash ? -1 : 1));
    if (depth > DEEPEST_NESTING)
      throw usageError(`it is nested over ${DEEPEST_NESTING} deep.`, 'Close its tags, or save it as text.');
  }
}

export function readHtml(html: string): Section[] {
  checkDepth(html);
  const parts = convert(html.replaceAll(MARK, ''), OPTIONS).split(MARK);
  return outlined(
    parts.map((part, at) =>
      at % 2 === 0 ? part : { level: Number(part[0]), title: part.slice(1).replace(/\s+/g, ' ').trim() },
    ),
  );
}
