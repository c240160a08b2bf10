import { type Document, isCollection, isNode, isPair, isSeq, type Pair, stringify, type YAMLSeq } from 'yaml';
import { pairOf } from './yaml-nodes.ts';

// These splice the text. Printing the document again would re-indent, re-wrap and re-space what people wrote.
// They do not follow aliases, so a caller checks that the result means what it should.

/** Adds `item` to the list at `path`, making whatever part of the path is missing. */
export function appendItem(text: string, document: Document, path: string[], item: unknown): string {
  const { node, pair, missing } = descend(document, path);
  const addition = missing.reduceRight<unknown>((inner, key) => ({ [key]: inner }), [item]);

  if (isCollection(node) && node.items.length > 0) {
    const end = endOf(node.items.at(-1));
    if (node.flow) return splice(text, end, end, `, ${JSON.stringify(addition).slice(1, -1)}`);
    return insertBlock(text, lineEnd(text, end), columnOf(text, startOf(node)), addition);
  }
  // What is there is blank, `[]`, `{}` or `null`, and gives way to a block.
  if (!pair) return insertBlock(splice(text, startOf(node), endOf(node), ''), Infinity, 0, addition);
  const colon = text.indexOf(':', endOf(pair.key)) + 1;
  const cleared = isBlank(node)
    ? text
    : splice(text, text.slice(0, startOf(node)).replace(/ +$/, '').length, endOf(node), '');
  return insertBlock(cleared, lineEnd(cleared, colon), columnOf(text, startOf(pair.key)) + 2, addition);
}

/** Takes an item out of the list at `path`. The last one leaves `[]`. */
export function removeItem(text: string, document: Document, path: string[], index: number): string {
  const { node, pair } = descend(document, path);
  if (!isSeq(node) || !pair) return text;
  if (node.flow) return removeFromFlow(text, node, index);

  const item = node.items[index];
  const searchFrom =
    index === 0 ? lineStart(text, startOf(node)) : lineEnd(text, endOf(node.items[index - 1]));
  const dashLine = searchFrom + text.slice(searchFrom).search(/^ *-/m);
  const rest = splice(text, dashLine, lineEnd(text, endOf(item)), '');
  const colon = text.indexOf(':', endOf(pair.key)) + 1;
  return node.items.length > 1 ? rest : splice(rest, colon, colon, ' []');
}

function removeFromFlow(text: string, list: YAMLSeq, index: number): string {
  const [start, end] = [startOf(list.items[index]), endOf(list.items[index])];
  const commaAfter = /^\s*, */.exec(text.slice(end))?.[0] ?? '';
  const commaBefore = commaAfter ? '' : (/, *$/.exec(text.slice(0, start))?.[0] ?? '');
  return splice(text, start - commaBefore.length, end + commaAfter.length, '');
}

function descend(document: Document, path: string[]): { node: unknown; pair?: Pair; missing: string[] } {
  let node: unknown = document.contents;
  let pair: Pair | undefined;
  for (const [depth, step] of path.entries()) {
    const next = pairOf(node, step);
    if (!next) return { node, pair, missing: path.slice(depth) };
    [pair, node] = [next, next.value];
  }
  return { node, pair, missing: [] };
}

function insertBlock(text: string, at: number, indent: number, value: unknown): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const block = stringify(value, { lineWidth: 0 })
    .replace(/^(?=.)/gm, ' '.repeat(indent))
    .replaceAll('\n', newline);
  const isOnNewLine = /(^|\n)$/.test(text.slice(0, at));
  return splice(text, at, at, isOnNewLine ? block : newline + block);
}

function isBlank(node: unknown): boolean {
  return !isNode(node) || node.range?.[0] === node.range?.[1];
}

function startOf(node: unknown): number {
  return (isNode(node) && node.range?.[0]) || 0;
}

/** A block's own range runs on over the comments after it, which belong to what follows. */
function endOf(part: unknown): number {
  if (isPair(part)) return endOf(isBlank(part.value) ? part.key : part.value);
  if (isCollection(part) && !part.flow) return endOf(part.items.at(-1));
  return (isNode(part) && part.range?.[1]) || 0;
}

const lineStart = (text: string, offset: number) => text.slice(0, offset).lastIndexOf('\n') + 1;
const lineEnd = (text: string, offset: number) => text.indexOf('\n', offset - 1) + 1 || text.length;
const columnOf = (text: string, offset: number) => offset - lineStart(text, offset);
const splice = (text: string, from: number, to: number, middle: string) =>
  text.slice(0, from) + middle + text.slice(to);
