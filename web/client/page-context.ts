/** As in `src/protocol/page.ts`. The widget's script imports only types from there, so that it stays small. */
const MOST = { names: 20, name: 64, text: 8000 };

/** `texts` with this one set, or with no text, removed. It throws for the site's developer if a limit is passed. */
export function withContext(
  texts: Record<string, string>,
  name: string,
  text?: string | null,
): Record<string, string> {
  if (typeof name !== 'string' || typeof (text ?? '') !== 'string') {
    throw new TypeError('setContext takes a name and a text. Give it JSON.stringify(value) for an object.');
  }
  const { [name]: _, ...others } = texts;
  if (!text) return others;
  if (name.length > MOST.name || text.length > MOST.text || Object.keys(others).length >= MOST.names) {
    throw new RangeError(
      `setContext takes ${MOST.names} names of ${MOST.name} characters, each with a text of ${MOST.text}.`,
    );
  }
  return { ...texts, [name]: text };
}
