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
  const spellings = scan(text, source.label);
  const tree = parseTree(text, [], AS_PEOPLE_WRITE);
  return Field.root(tree && getNodeValue(tree), {
    ...source,
    locate: (path) => tree && locate(text, tree, path),
    spelling: (path) => spellings.get(JSON.stringify(path)),
  });
}

/** Refuses bad syntax. Returns how each number was typed, by its path. */
function scan(text: string, label: string): Map<string, string> {
  const spellings = new Map<string, string>();
  const refuse = (offset: number, problem: string, remedy: string) => {
    throw usageError(`${position(label, spotAt(text, offset))}: ${problem}`, remedy);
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

function locate(text: string, tree: Node, path: Path): Spot {
  const node = findNodeAtLocation(tree, [...path]);
  if (!node) return locate(text, tree, path.slice(0, -1));
  const start = node.parent?.type === 'property' ? node.parent : node;
  return spotAt(text, start.offset);
}

function spotAt(text: string, offset: number): Spot {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}
