import {
  type Document,
  type ErrorCode,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Pair,
  parseDocument,
  visit,
} from 'yaml';
import { usageError } from '../base/errors.ts';
import { Field, type Path, position, type Source, type Spot } from './field.ts';

/** The parser's own messages can quote the text, which may be a secret. */
const REMEDIES: Partial<Record<ErrorCode, string>> = {
  DUPLICATE_KEY: 'This key is given twice: remove one of the two.',
  TAB_AS_INDENT: 'Indent with spaces, not tabs.',
  MULTIPLE_DOCS: 'Keep one document in the file: remove the --- line.',
  BAD_DQ_ESCAPE: 'Put text that holds a backslash in single quotes.',
  RESOURCE_EXHAUSTION: 'It is nested too deeply: flatten it.',
};
const USUAL_REMEDY =
  'Indent with ordinary spaces, and put quotes around a value that holds ": " or braces, or starts with a symbol.';

/** Also returns the document, which keeps comments and layout for those who edit it. */
export function readYaml(text: string, source: Source): { root: Field; document: Document } {
  const lineCounter = new LineCounter();
  const spotAt = (offset: number): Spot => {
    const { line, col } = lineCounter.linePos(offset);
    return { line, column: col };
  };
  const refuse = (offset: number, remedy = USUAL_REMEDY) =>
    usageError(`${position(source.label, spotAt(offset))}: this is not valid YAML.`, remedy);

  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, logLevel: 'error' });
  // An unknown tag is only a warning to the parser, but it would silently empty a value such as `!abc`.
  const fault = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  if (fault) throw refuse(fault.pos[0], REMEDIES[fault.code]);

  let value: unknown;
  try {
    value = document.toJS();
  } catch {
    throw refuse(
      suspectAlias(document),
      'Put quotes around a value that starts with *, or use fewer aliases.',
    );
  }
  return {
    root: Field.root(value ?? {}, { ...source, locate: (path) => locate(document, path, spotAt) }),
    document,
  };
}

/** The offset of the first alias that has no anchor, or else 0. */
function suspectAlias(document: Document): number {
  const anchors = new Set<string | undefined>();
  let offset = 0;
  visit(document, {
    Node(_, node) {
      anchors.add(node.anchor);
      if (!isAlias(node) || anchors.has(node.source)) return;
      offset = node.range?.[0] ?? 0;
      return visit.BREAK;
    },
  });
  return offset;
}

function locate(document: Document, path: Path, spotAt: (offset: number) => Spot): Spot {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of path) {
    const pair = pairOf(node, String(step));
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const start = pair?.key ?? node;
    if (isNode(start)) offset = start.range?.[0] ?? offset;
    if (isAlias(node)) node = node.resolve(document);
  }
  return { ...spotAt(offset), spelling: isScalar(node) ? node.source : undefined };
}

export function pairOf(node: unknown, name: string): Pair | undefined {
  return isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === name) : undefined;
}
