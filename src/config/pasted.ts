export const STRAIGHTEN_QUOTES =
  'Replace the curly quotes, which word processors put in, with straight ones: "';

/** What chats, web pages and word processors leave in text that is copied from them. */
const TRACES: [RegExp, string][] = [
  [/^\s*```/, 'Remove the ``` lines, which came along from a Markdown page or a chat.'],
  [/[“”„‘]/, STRAIGHTEN_QUOTES],
  [/[\u00a0\u200b\u202f\u3000]/, 'The line holds a no-break or invisible space: type its spaces again.'],
];

/** The remedy for a syntax error at `offset`, if its line shows that pasting caused it. */
export function pastingRemedy(text: string, offset: number): string | undefined {
  const [line = ''] = text.slice(text.lastIndexOf('\n', offset) + 1).split('\n', 1);
  return TRACES.find(([trace]) => trace.test(line))?.[1];
}
