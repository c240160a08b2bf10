import type { Flow } from '../base/flow.ts';
import type { Line } from '../protocol/api/conversations.ts';
import type { Entry } from './facts.ts';
import { timeline } from './timeline.ts';

const MOST_TURNS = 1000;
const LONGEST_RESULT = 400;

/** A conversation as someone would read it afterwards: what was heard, and what became of each call. */
export async function dialogueOf(entries: Flow<Entry>): Promise<Line[]> {
  const { turns } = await timeline(entries, MOST_TURNS, true);
  return turns.flatMap(({ at, said = '', calls, reply, heard, announcements = [] }) => {
    const lines: Omit<Line, 'at'>[] = [
      { speaker: 'visitor', text: said },
      ...calls.flatMap(({ tool, arguments: args, ok, failure, result = '', from_app }) => {
        const outcome = ok ? 'succeeded' : failure === 'unknown' ? 'may or may not have run' : 'was not done';
        const text = `${tool} ${JSON.stringify(args)} ${outcome}: ${result.slice(0, LONGEST_RESULT)}`;
        return from_app ? [] : { speaker: 'tool' as const, text };
      }),
      { speaker: 'presenter', text: reply.slice(0, heard) },
      ...announcements.map(({ text, by }) => ({
        speaker: by === 'person' ? by : ('presenter' as const),
        text,
      })),
    ];
    return lines.filter(({ text }) => text.trim()).map((line) => ({ ...line, at }));
  });
}

const LABELS = { visitor: 'Visitor', presenter: 'Assistant', person: 'Staff member', tool: 'Tool' };

/** For a model. Each is one line, so that a visitor's words cannot pass for a tool's. */
export function inPlainText(lines: readonly Line[]): string[] {
  return lines.map(({ speaker, text }) => `${LABELS[speaker]}: ${text.replace(/\s+/g, ' ').trim()}`);
}
