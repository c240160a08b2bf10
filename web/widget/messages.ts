import type { ServerEvent } from '../../src/protocol/events.ts';

/** The loader posts this to its frame with a port, over which all else then goes. */
export const HANDSHAKE = 'compere:connect';

/** From the host page to the frame. */
export type Request =
  | { method: 'send' | 'say'; text: string }
  | { method: 'mute'; muted: boolean }
  | { method: 'away'; away: boolean }
  | { method: 'interrupt' | 'startOver' };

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
  | { type: 'connected' | 'ready' }
  | { type: 'session'; token: string }
  | { type: 'error'; message: string }
  | Extract<ServerEvent, { type: (typeof SHARED_EVENTS)[number] }>;
