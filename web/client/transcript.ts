import type { Display } from '../../src/protocol/display.ts';
import type { ServerEvent } from '../../src/protocol/events.ts';

export interface ToolEntry {
  kind: 'tool';
  seq: number;
  call: string;
  tool: string;
  arguments: Record<string, unknown>;
  /** The call whose app asked, if one did. */
  app?: string;
  progress?: { progress: number; total?: number; message?: string };
  /** Absent while the call runs. */
  result?: { ok: boolean; error?: string; printed?: string; ms: number; displays: Display[] };
}

export type AnnotationEntry = { kind: 'annotation' } & Omit<
  Extract<ServerEvent, { type: 'annotation' }>,
  'type'
>;

export type Entry =
  | { kind: 'user'; seq: number; text: string }
  | { kind: 'reply'; seq: number; reply: number; text: string; interrupted?: true }
  | AnnotationEntry
  | ToolEntry;

export type StageDisplay = Exclude<Display, { operation: 'custom' }>;

/** A custom operation is for whoever has registered it. */
export function isOnStage(display: Display): display is StageDisplay {
  return display.operation !== 'custom';
}

export function isFromApp(entries: Entry[], call: string): boolean {
  return entries.some((entry) => entry.kind === 'tool' && entry.call === call && entry.app !== undefined);
}

/** Returns the same array if the event changes nothing. */
export function foldTranscript(entries: Entry[], event: ServerEvent): Entry[] {
  switch (event.type) {
    case 'user':
      return [...entries, { kind: 'user', seq: event.seq, text: event.text }];
    case 'text':
      return [...entries, { kind: 'reply', seq: event.seq, reply: event.reply, text: event.text }];
    case 'reply_end':
      return event.heard === undefined ? entries : cutReply(entries, event.reply, event.heard);
    case 'annotation': {
      const { type: _, ...annotation } = event;
      return [...entries, { kind: 'annotation', ...annotation }];
    }
    case 'tool_call': {
      const { type: _, ...call } = event;
      return [...entries, { kind: 'tool', ...call }];
    }
    case 'progress': {
      const { progress, total, message } = event;
      return updateCall(entries, event.call, { progress: { progress, total, message } });
    }
    case 'tool_result': {
      const { ok, error, printed, ms, displays } = event;
      return updateCall(entries, event.call, { result: { ok, error, printed, ms, displays } });
    }
    default:
      return entries;
  }
}

function updateCall(entries: Entry[], call: string, change: Partial<ToolEntry>): Entry[] {
  return entries.map((entry) =>
    entry.kind === 'tool' && entry.call === call ? { ...entry, ...change } : entry,
  );
}

/** Keeps only what was heard of a reply, whose runs of text may lie between tool calls. */
function cutReply(entries: Entry[], reply: number, heard: number): Entry[] {
  let left = heard;
  return entries.flatMap((entry): Entry | [] => {
    if (entry.kind !== 'reply' || entry.reply !== reply) return entry;
    const text = entry.text.slice(0, Math.max(0, left));
    left -= entry.text.length;
    if (text === entry.text) return entry;
    return text.trim() ? { ...entry, text: text.trimEnd(), interrupted: true } : [];
  });
}
