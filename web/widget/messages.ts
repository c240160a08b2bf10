import type { ServerEvent } from '../../src/protocol/events.ts';
import type { PageCall, PageContext, PageResult } from '../../src/protocol/page.ts';

/** The loader posts this to its frame with a port, over which all else then goes. */
export const HANDSHAKE = 'compere:connect';

/** From the host page to the frame. */
export type Request =
  | { method: 'send' | 'say'; text: string }
  | { method: 'mute'; muted: boolean }
  | { method: 'away'; away: boolean }
  | { method: 'interrupt' | 'startOver' }
  | { method: 'page'; tab: string; texts: PageContext }
  | { method: 'page_result'; result: PageResult };

export const SHARED_EVENTS = [
  'state',
  'user',
  'text',
  'reply_end',
  'tool_call',
  'tool_result',
  'ended',
] as const;

/** From the frame to the host page. */
export type Report =
  | { type: 'connected' | 'ready' | 'close' }
  /** A frame on another site is often denied storage, so the loader remembers these for it. */
  | { type: 'session'; token: string | undefined }
  | { type: 'keep'; kept: unknown }
  | { type: 'error'; message: string }
  | ({ type: 'page_call' } & PageCall)
  | Extract<ServerEvent, { type: (typeof SHARED_EVENTS)[number] }>;
