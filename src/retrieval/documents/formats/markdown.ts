import type { Section } from '../passages.ts';
import { type Line, outlined } from './outline.ts';
import { rowText } from './table.ts';

const FRONT_MATTER = /^--- *\n(?=[\w-]+:).*?\n--- *\n/s;
const FENCE = /^ {0,3}(`{3,}|~{3,})/;
const HEADING = /^ {0,3}(#{1,6})\s(.*)$/;
const UNDERLINE = /^ {0,3}(=+|-{2,})\s*$/;
const TABLE_RULE = /^\s*\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)+\|?\s*$/;

/** Models read Markdown as it is, so only its headings and tables are looked for. */
export function readMarkdown(text: string): Section[] {
  const lines: Line[] = [];
  let fence: string | undefined;
  let header: string[] | undefined;
  for (const line of text.replace(FRONT_MATTER, '').split('\n')) {
    const mark = FENCE.exec(line)?.[1];
    const [, hashes, title = ''] = HEADING.exec(line) ?? [];
    const above = lines.at(-1);
    if (!line.includes('|')) header = undefined;
    if (fence || mark) {
      fence = fence && mark?.startsWith(fence) ? undefined : (fence ?? mark);
      lines.push(line);
    } else if (hashes) {
      lines.push({ level: hashes.length, title: title.trim().replace(/ #+$/, '') });
    } else if (TABLE_RULE.test(line) && typeof above === 'string') {
      header = cellsOf(above);
      lines.pop();
    } else if (header) {
      lines.push(rowText(cellsOf(line), header));
    } else if (UNDERLINE.test(line) && typeof above === 'string' && above.trim()) {
      lines.splice(-1, 1, { level: line.includes('=') ? 1 : 2, title: above.trim() });
    } else lines.push(line);
  }
  return outlined(lines);
}

function cellsOf(row: string): string[] {
  return row
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim().replaceAll('\\|', '|'));
}
