import { parse } from 'acorn';

/**
 * Globals last from run to run, and models declare the same names again and again. So `let`, `const`
 * and `class` at the top level become `var`, which allows that. Throws a SyntaxError with its line.
 */
export function allowRedeclaring(code: string): string {
  const { body } = parse(code, { ecmaVersion: 'latest', allowAwaitOutsideFunction: true });
  let result = code;
  for (const node of body.reverse()) {
    const before = result.slice(0, node.start);
    if (node.type === 'ClassDeclaration') {
      result = `${before}var ${node.id.name} = ${result.slice(node.start, node.end)};${result.slice(node.end)}`;
    } else if (node.type === 'VariableDeclaration' && (node.kind === 'let' || node.kind === 'const')) {
      for (const { init, end } of node.declarations.reverse()) {
        if (!init) result = `${result.slice(0, end)} = undefined${result.slice(end)}`;
      }
      result = `${before}var${result.slice(node.start + node.kind.length)}`;
    }
  }
  return result;
}
