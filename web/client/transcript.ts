import type { Display } from '../../src/protocol/display.ts';
import type { ServerEvent } from '../../src/protocol/events.ts';
import type { Answer, Question } from '../../src/protocol/questions.ts';

type Fields<Type, Unwanted extends string = never> = Omit<
  Extract<ServerEvent, { type: Type }>,
  'type' | Unwanted
>;

/** A question that a call put to the person. One that is closed without an answer was withdrawn. */
export interface Decision {
  id: string;
  question: Question;
  isOpen: boolean;
  answer?: Answer;
}

export interface ToolEntry extends Fields<'tool_call'> {
  kind: 'tool';
  progress?: Fields<'progress', 'call'>;
  decisions?: Decision[];
  /** Absent while the call runs. */
  result?: Fields<'tool_result', 'seq' | 'call' | 'tool'>;
}

export type AnnotationEntry = { kind: 'annotation' } & Fields<'annotation'>;

export type Entry =
  | { kind: 'user'; seq: number; text: string }
  | { kind: 'reply'; seq: number; reply: number; text: string; interrupted?: true }
  /** A reply that could not be finished. */
  | { kind: 'failure'; seq: number }
  /** A step in a person's taking over, and what they wrote. */
  | ({ kind: 'person' } & Fields<'person'>)
  | ({ kind: 'person_text' } & Fields<'person_text'>)
  | AnnotationEntry
  | ToolEntry;

export type StageDisplay = Exclude<Display, { operation: 'custom' }>;

/** A custom operation is for whoever has registered it. */
export function isOnStage(display: Display): display is StageDisplay {
  return display.operation !== 'custom';
}

export function findCall(entries: Entry[], call: string): ToolEntry | undefined {
  return entries.findLast((entry): entry is ToolEntry => entry.kind === 'tool' && entry.call === call);
}

export function isFromApp(entries: Entry[], call: string): boolean {
  return findCall(entries, call)?.app !== undefined;
}

/**
 * Adds an event to the list, and returns whether that changed it. The list is changed in place, so that a
 * long replay copies it only once. An entry is replaced, never changed.
 */
export function record(entries: Entry[], event: ServerEvent): boolean {
  const add = (entry: Entry) => entries.push(entry) > 0;
  const update = (
    matches: (entry: ToolEntry) => unknown,
    change: (entry: ToolEntry) => Partial<ToolEntry>,
  ) => {
    const at = entries.findLastIndex((entry) => entry.kind === 'tool' && matches(entry));
    const entry = entries[at];
    if (entry?.kind === 'tool') entries[at] = { ...entry, ...change(entry) };
    return at >= 0;
  };
  const isItsCall = ({ call }: ToolEntry) => 'call' in event && call === event.call;

  switch (event.type) {
    case 'user':
      return add({ kind: 'user', seq: event.seq, text: event.text });
    case 'text':
      return add({ kind: 'reply', seq: event.seq, reply: event.reply, text: event.text });
    case 'reply_end':
      if (event.heard !== undefined) cutReply(entries, event.reply, event.heard);
      return event.outcome === 'failed'
        ? add({ kind: 'failure', seq: event.seq })
        : event.heard !== undefined;
    case 'person':
      return add({ kind: 'person', seq: event.seq, change: event.change });
    case 'person_text':
      return add({ kind: 'person_text', seq: event.seq, text: event.text });
    case 'annotation': {
      const { type: _, ...annotation } = event;
      return add({ kind: 'annotation', ...annotation });
    }
    case 'tool_call': {
      const { type: _, ...call } = event;
      return add({ kind: 'tool', ...call });
    }
    case 'progress': {
      const { progress, total, message } = event;
      return update(isItsCall, () => ({ progress: { progress, total, message } }));
    }
    case 'tool_result': {
      const { ok, error, failure, printed, ms, displays } = event;
      return update(isItsCall, () => ({ result: { ok, error, failure, printed, ms, displays } }));
    }
    case 'question': {
      const { id, question } = event;
      return update(isItsCall, ({ decisions = [] }) => ({
        decisions: [...decisions, { id, question, isOpen: true }],
      }));
    }
    case 'question_closed': {
      const { id, answer } = event;
      return update(
        ({ decisions }) => decisions?.some((asked) => asked.id === id),
        ({ decisions = [] }) => ({
          decisions: decisions.map((asked) =>
            asked.id === id ? { ...asked, isOpen: false, answer } : asked,
          ),
        }),
      );
    }
    default:
      return false;
  }
}

/** Keeps only what was heard of a reply, whose runs of text may lie between tool calls. */
function cutReply(entries: Entry[], reply: number, heard: number): void {
  const start = entries.findLastIndex((entry) => entry.kind === 'reply' && entry.reply < reply) + 1;
  let left = heard;
  for (const entry of entries.splice(start)) {
    if (entry.kind !== 'reply' || entry.reply !== reply) {
      entries.push(entry);
      continue;
    }
    const text = entry.text.slice(0, Math.max(0, left));
    left -= entry.text.length;
    if (text === entry.text) entries.push(entry);
    else if (text.trim()) entries.push({ ...entry, text: text.trimEnd(), interrupted: true });
  }
}
