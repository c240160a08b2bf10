import type { JsonObject } from '../base/json.ts';
import { BLOB_PATH, type Card, type Display } from '../protocol/display.ts';
import type { ServerEvent } from '../protocol/events.ts';
import type { Question } from '../protocol/questions.ts';
import type { Source } from '../reasoning/engine.ts';
import type { Blob } from '../store/conversations.ts';

const UNVERIFIED = 'This answer is unverified: the model reached a limit before it had finished.';

/** One line of `chat --json`. */
export type ChatEvent =
  | { type: 'ready'; tools: string[]; conversation: string }
  | { type: 'say' | 'turn_end'; text: string }
  | { type: 'tool_call' | 'approval_request'; id: string; tool: string; arguments: JsonObject }
  | { type: 'input_request'; id: string; tool: string; message: string; schema: JsonObject; url?: string }
  | { type: 'tool_result'; id: string; tool: string; ok: boolean; error?: string }
  | ({ type: 'display' } & Display)
  | { type: 'sources'; sources: Source[] }
  | { type: 'warning' | 'error'; message: string };

export function toChatEvents(event: ServerEvent): ChatEvent[] {
  switch (event.type) {
    case 'phrase':
      return [{ type: 'say', text: event.text }];
    case 'tool_call':
      return [{ type: 'tool_call', id: event.call, tool: event.tool, arguments: event.arguments }];
    case 'question':
      return [toRequest(event.call, event.question)];
    case 'tool_result': {
      const { call: id, tool, ok, error, displays } = event;
      // These are the page's own ways of showing what the model is told anyway.
      const shown = displays
        .filter(({ operation }) => operation !== 'custom' && operation !== 'show_data')
        .map((display) => ({ type: 'display' as const, ...display }));
      return [{ type: 'tool_result', id, tool, ok, error }, ...shown];
    }
    case 'annotation':
      return [
        ...(event.sources ? [{ type: 'sources' as const, sources: event.sources }] : []),
        ...(event.unverified ? [{ type: 'warning' as const, message: UNVERIFIED }] : []),
      ];
    case 'unanswered':
      return [{ type: 'warning', message: event.message }];
    case 'notice':
      return [{ type: event.level, message: event.message }];
    default:
      return [];
  }
}

export function toRequest(id: string, question: Question): ChatEvent {
  const { tool } = question;
  if (question.kind === 'approval')
    return { type: 'approval_request', id, tool, arguments: question.arguments };
  const details = question.kind === 'form' ? { schema: question.schema } : { schema: {}, url: question.url };
  return { type: 'input_request', id, tool, message: question.message, ...details };
}

/** With no server to fetch a blob from, its bytes go in the URL. */
export async function withInlineMedia<Shown extends Display | Card>(
  display: Shown,
  find: (id: string) => Promise<Blob | undefined>,
): Promise<Shown> {
  if ('cards' in display) {
    return { ...display, cards: await Promise.all(display.cards.map((card) => withInlineMedia(card, find))) };
  }
  for (const [key, url] of Object.entries(display)) {
    const blob =
      key.endsWith('_url') && url?.startsWith(BLOB_PATH) && (await find(url.slice(BLOB_PATH.length)));
    if (blob)
      return {
        ...display,
        [key]: `data:${blob.mediaType};base64,${Buffer.from(blob.data).toString('base64')}`,
      };
  }
  return display;
}
