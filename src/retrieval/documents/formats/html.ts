import { convert, type HtmlToTextOptions } from 'html-to-text';
import type { Section } from '../passages.ts';
import { outlined } from './outline.ts';

/** A character that Unicode reserves for a program's own use. A heading comes out between two. */
const MARK = '\uFDD0';
const SKIPPED = ['img', 'nav', 'script', 'style', 'svg', 'template', 'title', '[hidden]'];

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

export function readHtml(html: string): Section[] {
  const parts = convert(html.replaceAll(MARK, ''), OPTIONS).split(MARK);
  return outlined(
    parts.map((part, at) =>
      at % 2 === 0 ? part : { level: Number(part[0]), title: part.slice(1).replace(/\s+/g, ' ').trim() },
    ),
  );
}
