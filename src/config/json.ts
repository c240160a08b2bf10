import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  parseTree,
  printParseErrorCode,
  visit,
} from 'jsonc-parser';
import { usageError } from '../base/errors.ts';
import {
  DEEPEST_NESTING,
  Field,
  nestedTooDeeply,
  type Path,
  position,
  type Source,
  type Spot,
} from './field.ts';
import { pastingRemedy } from './pasted.ts';

const AS_PEOPLE_WRITE = { allowTrailingComma: true };

/** JSON with comments and trailing commas. */
export function readJson(text: string, source: Source): Field {
  if (!text.trim())
    throw usageError(`${source.label} is empty.`, 'Check that it is the right file, and was saved.');
  const spotAt = spotsIn(text);
  const spellings = scan(text, source.label, spotAt);
  const tree = parseTree(text, [], AS_PEOPLE_WRITE);
  return Field.root(tree && getNodeValue(tree), {
    ...source,
    locate: (path) => tree && spotAt(offsetOf(tree, path)),
    spelling: (path) => spellings.get(JSON.stringify(path)),
  });
}

/** Refuses bad syntax. Returns how each number was typed, by its path. */
function scan(text: string, label: string, spotAt: (offset: number) => Spot): Map<string, string> {
  const spellings = new Map<string, string>();
  const refuse = (offset: number, problem: string, remedy: string) => {
    throw usageError(`${position(label, spotAt(offset))}: ${problem}`, remedy);
  };
  const keysOfOpenLevels: Set<string>[] = [];
  const open = () => {
    if (keysOfOpenLevels.push(new Set()) > DEEPEST_NESTING) throw nestedTooDeeply(label);
  };
  const close = () => void keysOfOpenLevels.pop();
  visit(
    text,
    {
      onObjectBegin: open,
      onArrayBegin: open,
      onObjectEnd: close,
      onArrayEnd: close,
      onObjectProperty(key, offset) {
        const keys = keysOfOpenLevels.at(-1);
        if (keys?.has(key)) refuse(offset, 'this key is given twice.', 'Remove one of the two.');
        keys?.add(key);
      },
      onLiteralValue(value, offset, length, _line, _column, path) {
        const typed = text.slice(offset, offset + length);
        if (typeof value === 'number') spellings.set(JSON.stringify(path()), typed);
      },
      onError(code, offset) {
        const cause = printParseErrorCode(code)
          .replace(/\B[A-Z]/g, ' $&')
          .toLowerCase();
        refuse(
          offset,
          `this is not valid JSON (${cause}).`,
          pastingRemedy(text, offset) ??
            'Check the commas and brackets there. Keys and text take straight double quotes, and a backslash is written twice.',
        );
      },
    },
    AS_PEOPLE_WRITE,
  );
  return spellings;
}

function offsetOf(tree: Node, path: Path): number {
  const node = findNodeAtLocation(tree, [...path]);
  if (!node) return offsetOf(tree, path.slice(0, -1));
  return (node.parent?.type === 'property' ? node.parent : node).offset;
}

function spotsIn(text: string): (offset: number) => Spot {
  let starts: number[] | undefined;
  return (offset) => {
    starts ??= [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
    const line = starts.findLastIndex((start) => start <= offset);
    return { line: line + 1, column: offset - (starts[line] ?? 0) + 1 };
  };
}
