import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Pair,
  type Scalar,
  type YAMLMap,
} from 'yaml';
import type { Path } from './field.ts';

const CURLY_QUOTED = /^(?:[“”]([^“”]*)[“”]|„([^„“”]*)[“”]|‘([^‘]*)’)$/;

/** To YAML, the curly quotes that a word processor makes of straight ones are part of the text. */
export function unquoted({ type, value }: Scalar): string {
  const quoted = type === 'PLAIN' && CURLY_QUOTED.exec(String(value));
  return quoted ? quoted.slice(1).join('') : String(value);
}

/** The node at `path`, and the offset of as much of the path as exists. */
export function follow(document: Document, path: Path): { node: unknown; offset: number } {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of path) {
    const pair = pairOf(node, String(step));
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const start = pair?.key ?? node;
    if (isNode(start)) offset = start.range?.[0] ?? offset;
    if (isAlias(node)) node = node.resolve(document);
  }
  return { node, offset };
}

const pairsByName = new WeakMap<YAMLMap, Map<string, Pair>>();

/** The first, if there are several of that name. */
export function pairOf(node: unknown, name: string): Pair | undefined {
  if (!isMap(node)) return undefined;
  const named = () =>
    node.items.flatMap((pair) => (isScalar(pair.key) ? [[unquoted(pair.key), pair] as const] : []));
  const pairs = pairsByName.get(node) ?? new Map(named().reverse());
  pairsByName.set(node, pairs);
  return pairs.get(name);
}
