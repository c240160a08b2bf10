import { z } from 'zod';
import { EndReason } from '../events.ts';
import { Time } from './common.ts';
import { Analysis, ConversationView, Line } from './conversations.ts';

export const HookEvent = z.object({
  id: z.string().describe('The same on every attempt.'),
  event_type: z.enum([
    'start_conversation',
    'end_conversation',
    'conversation_analysed',
    'person_requested',
    'test',
  ]),
  timestamp: Time,
  session_id: z.string(),
  head_id: z.string().describe("The agent's id."),
  reason: z.optional(EndReason),
  trial: z.boolean().optional().describe('An operator is trying the agent.'),
  analysis: Analysis.optional(),
  visitor: ConversationView.shape.visitor.optional(),
  transcript: z.array(Line).optional(),
});
export type HookEvent = z.infer<typeof HookEvent>;

export const Hook = z.object({
  id: z.string(),
  url: z.string().describe('With the values in its query masked.'),
  agent_id: z.string().nullable().describe('Null hears of every agent.'),
  created_at: Time,
  waiting: z.int().describe('Events that it has not yet taken.'),
  error: z.string().optional().describe('Why the last event did not arrive.'),
  secret: z.string().optional().describe('Given only once, when it is made.'),
});
export type Hook = z.infer<typeof Hook>;
