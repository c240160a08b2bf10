import {
  CST,
  type Document,
  type ErrorCode,
  isAlias,
  isMap,
  isScalar,
  Lexer,
  LineCounter,
  parseDocument,
  visit,
} from 'yaml';
import { usageError } from '../base/errors.ts';
import { Field, type Path, position, type Source, type Spot } from './field.ts';
import { pastingRemedy, STRAIGHTEN_QUOTES } from './pasted.ts';
import { follow, pairOf, unquoted } from './yaml-nodes.ts';

/** The parser's own messages can quote the text, which may be a secret. */
const REMEDIES: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: 'Indent with spaces, not tabs.',
  MULTIPLE_DOCS: 'Keep one document in the file: remove the --- line.',
  BAD_DQ_ESCAPE: 'Put text that holds a backslash in single quotes.',
  RESOURCE_EXHAUSTION: 'It is nested too deeply: flatten it.',
};
const USUAL_REMEDY =
  'Indent with ordinary spaces, and put quotes around a value that holds ": " or braces, or starts with a symbol.';

/** The parser takes about a kilobyte for each. */
const MOST_VALUES = 100_000;
const STARTS_VALUE = /scalar$|-start$|^(alias|seq-item-ind|explicit-key-ind)$/;

/** A line's indentation, dashes and key, where a no-break space from a web page stands for a plain one. */
const LAYOUT = /^[ \u00a0-]*([\w-]+:[ \u00a0]+)?/gm;
const CURLY_UNCLOSED = /^[“„][^“”]*$/;
/** What follows the # in "#1" or "#1a73e8". */
const NOT_MEANT_AS_COMMENT = /^(\d|[\da-f]{6}\b)/i;

/** Also returns the document, which keeps comments and layout for those who edit it. */
export function readYaml(typed: string, source: Source): { root: Field; document: Document } {
  const text = typed.replace(LAYOUT, (layout) => layout.replaceAll('\u00a0', ' '));
  const lineCounter = new LineCounter();
  const spotAt = (offset: number): Spot => {
    const { line, col } = lineCounter.linePos(offset);
    return { line, column: col };
  };
  const refuse = (offset: number, remedy = pastingRemedy(text, offset) ?? USUAL_REMEDY) =>
    usageError(`${position(source.label, spotAt(offset))}: this is not valid YAML.`, remedy);

  checkSize(text, source.label);
  // The parser's own search for a repeated key takes a time that grows with the square of their number.
  const document = parseDocument(text, {
    lineCounter,
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
  });
  // An unknown tag is only a warning to the parser, but it would silently empty a value such as `!abc`.
  const fault = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  if (fault) throw refuse(fault.pos[0], REMEDIES[fault.code]);

  visit(document, {
    Pair(_, pair, path) {
      // YAML reads a bare {{name}} as a map whose key is a map.
      if (isMap(pair.key)) throw refuse(pair.key.range?.[0] ?? 0, 'Put quotes around a {{placeholder}}.');
      if (!isScalar(pair.key)) return;
      const map = path.at(-1);
      const isMerge = pair.key.source === '<<';
      if (isMap(map) && !isMerge && pairOf(map, unquoted(pair.key)) !== pair) {
        throw refuse(pair.key.range?.[0] ?? 0, 'This key is given twice: remove one of the two.');
      }
    },
    Scalar(_, scalar) {
      if (scalar.type !== 'PLAIN') return;
      if (CURLY_UNCLOSED.test(String(scalar.value))) throw refuse(scalar.range?.[0] ?? 0, STRAIGHTEN_QUOTES);
      if (typeof scalar.value === 'string') scalar.value = unquoted(scalar);
      if (!NOT_MEANT_AS_COMMENT.test(scalar.comment ?? '')) return;
      const place = position(source.label, spotAt(scalar.range?.[1] ?? 0));
      source.warn(`${place}: the # starts a comment. If it belongs to the value, put the value in quotes.`);
    },
  });

  let value: unknown;
  try {
    value = document.toJS();
  } catch {
    throw refuse(
      suspectAlias(document),
      'Put quotes around a value that starts with *, or use fewer aliases.',
    );
  }
  const locate = (path: Path) => spotAt(follow(document, path).offset);
  const spelling = (path: Path) => {
    const { node } = follow(document, path);
    return isScalar(node) ? node.source : undefined;
  };
  return { root: Field.root(value ?? {}, { ...source, locate, spelling }), document };
}

function checkSize(text: string, label: string): void {
  let values = 0;
  for (const token of new Lexer().lex(text)) {
    if (STARTS_VALUE.test(CST.tokenType(token) ?? '') && ++values > MOST_VALUES) {
      throw usageError(
        `${label} has more than ${MOST_VALUES} keys and values.`,
        'Split it into several files.',
      );
    }
  }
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
