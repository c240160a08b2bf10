import { randomUUID } from 'node:crypto';
import type { Ms } from '../../base/clock.ts';
import type { HookEvent } from '../../protocol/api/hooks.ts';
import type { EndReason } from '../../protocol/events.ts';
import type { WebhookEvent } from '../../store/hooks.ts';
import type { Session } from '../session.ts';

/** What webhooks are told of a session: with a reason that it has ended, and otherwise that it has begun. */
export function sessionEvent({ id: session, row }: Session, at: Ms, reason?: EndReason): WebhookEvent {
  const id = randomUUID();
  const event: HookEvent = {
    id,
    event_type: reason ? 'end_conversation' : 'start_conversation',
    timestamp: new Date(at).toISOString(),
    session_id: session,
    head_id: row.agent,
    reason,
  };
  return { id, agent: row.agent, at, body: JSON.stringify(event) };
}
