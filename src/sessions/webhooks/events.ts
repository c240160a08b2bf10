import { randomUUID } from 'node:crypto';
import type { Ms } from '../../base/clock.ts';
import type { Analysis, Line } from '../../protocol/api/conversations.ts';
import type { HookEvent } from '../../protocol/api/hooks.ts';
import type { EndReason } from '../../protocol/events.ts';
import { type ConversationSummary, visitorOf } from '../../store/archive.ts';
import type { WebhookEvent } from '../../store/hooks.ts';
import type { Session } from '../session.ts';

type Subject = Pick<ConversationSummary, 'id' | 'agent'>;

/** What webhooks are told of a session: with a reason that it has ended, and otherwise that it has begun. */
export function sessionEvent({ row, isTrial: trial }: Session, at: Ms, reason?: EndReason): WebhookEvent {
  return eventOf(row, at, { event_type: reason ? 'end_conversation' : 'start_conversation', reason, trial });
}

export function personEvent({ row, isTrial: trial }: Session, at: Ms): WebhookEvent {
  return eventOf(row, at, { event_type: 'person_requested', trial });
}

export function testEvent(agent: string, at: Ms): WebhookEvent {
  return eventOf({ id: 'test', agent }, at, { event_type: 'test' });
}

export function analysedEvent(
  conversation: ConversationSummary,
  at: Ms,
  analysis: Analysis,
  transcript: Line[],
): WebhookEvent {
  const details = { analysis, visitor: visitorOf(conversation), transcript };
  return {
    ...eventOf(conversation, at, { event_type: 'conversation_analysed', ...details }),
    conversation: conversation.id,
  };
}

function eventOf(
  { id: session_id, agent }: Subject,
  at: Ms,
  { event_type, ...details }: Pick<HookEvent, 'event_type'> & Partial<HookEvent>,
): WebhookEvent {
  const id = randomUUID();
  const event: HookEvent = {
    id,
    event_type,
    timestamp: new Date(at).toISOString(),
    session_id,
    head_id: agent,
    ...details,
  };
  return { id, agent, at, body: JSON.stringify(event) };
}
