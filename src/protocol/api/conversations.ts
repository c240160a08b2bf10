import { z } from 'zod';
import { Display } from '../display.ts';
import { Annotation, EndReason, Failure, PersonChange, PersonState, Role } from '../events.ts';
import { Time } from './common.ts';

export const Analysis = z.object({
  summary: z.string().nullable(),
  fields: z.record(z.string(), z.unknown()).describe('Each is null where the conversation does not say.'),
});
export type Analysis = z.infer<typeof Analysis>;

export const Line = z.object({
  speaker: z.enum(['visitor', 'presenter', 'person', 'tool']),
  text: z.string(),
  at: Time.describe('When its turn began.'),
});
export type Line = z.infer<typeof Line>;

export type PersonAction = { operator?: string } & (
  | { type: 'takeover' | 'release' }
  | { type: 'reply'; text: string }
);

export const ConversationView = z.object({
  id: z.string(),
  agent_id: z.string(),
  role: Role,
  visitor: z
    .object({ id: z.string().nullable(), name: z.string().nullable() })
    .nullable()
    .describe('As `start_session` was told.'),
  title: z.string().nullable().describe('How the first turn began.'),
  turns: z.int(),
  live: z.boolean().describe('It has not ended.'),
  connected: z.boolean().describe('The visitor is there now.'),
  trial: z.boolean(),
  avatar: z
    .object({ id: z.string(), name: z.string() })
    .optional()
    .describe('The presenter that it began with.'),
  person: z.optional(PersonState).describe('The visitor is waiting for a person, or one has taken over.'),
  analysis: Analysis.optional(),
  analysis_error: z.string().optional().describe('Why the last try at the analysis failed.'),
  started_at: Time,
  active_at: Time.describe('When anything last happened in it, other than its end.'),
});
export type ConversationView = z.infer<typeof ConversationView>;

export const DayView = z.object({
  day: Time.describe('When it began.'),
  agent_id: z.string(),
  conversations: z.int().describe('Those in which the visitor said anything.'),
  minutes: z.number(),
  tokens: z.number(),
  mean_wait_ms: z.number().nullable().describe("From the end of a turn to its reply's first sound."),
  waits: z.int().describe('How many replies that is the mean of.'),
  failed_calls: z.int(),
  failed_replies: z.int(),
  outcomes: z.record(z.string(), z.int()).describe('How often each yes-or-no field of the analysis was yes.'),
});
export type DayView = z.infer<typeof DayView>;

const Offset = z.number().describe("Milliseconds from the end of the person's turn.");

export const TimedCall = z.object({
  id: z.string(),
  tool: z.string(),
  arguments: z.record(z.string(), z.unknown()),
  from_app: z.boolean().optional().describe('An MCP App asked for it, and not the model.'),
  requested: Offset,
  started: Offset.optional(),
  settled: Offset.optional(),
  ok: z.boolean().optional(),
  result: z.string().optional().describe('What the model read.'),
  failure: z.optional(Failure),
  detail: z.string().optional().describe('Why it failed, where that is more than the model read.'),
  displays: z.array(Display),
  questions: z.array(
    z.object({
      kind: z.enum(['approval', 'form', 'url']),
      asked: Offset,
      closed: Offset.optional(),
      answer: z.string().optional().describe('The choice or action. A question that was withdrawn has none.'),
    }),
  ),
});
export type TimedCall = z.infer<typeof TimedCall>;

export const Turn = z.object({
  seq: z.int(),
  at: Time,
  cause: z
    .enum(['speech', 'text', 'news', 'other'])
    .describe('`other` is a greeting, an announcement, or a call made by hand.'),
  said: z.string().optional(),
  reply: z.string(),
  announcements: z
    .array(z.object({ text: z.string(), by: z.enum(['page', 'operator', 'person']) }))
    .optional()
    .describe('What the presenter was given to say, with `say` or by a person who had taken over.'),
  handover: z.array(PersonChange).optional().describe("The steps of a person's taking over, in this turn."),
  outcome: z.enum(['complete', 'interrupted', 'failed']).optional(),
  heard: z.int().optional().describe('After an interruption, how many characters of the reply were played.'),
  error: z.string().optional(),
  unbacked_claims: z
    .array(z.string())
    .optional()
    .describe('Sentences of the reply that claim an action which no successful call backs.'),
  timings: z
    .partialRecord(z.enum(['transcript', 'verdict', 'commit', 'token', 'phrase', 'sound']), Offset)
    .describe('When each stage was first reached.'),
  tokens: z.object({ input: z.number(), output: z.number() }).optional(),
  calls: z.array(TimedCall),
  sources: Annotation.shape.sources,
  ended: z.optional(EndReason).describe('Why the conversation ended after this turn, if it did.'),
});
export type Turn = z.infer<typeof Turn>;

export const CallView = z.object({
  conversation_id: z.string(),
  id: z.string(),
  tool: z.string(),
  at: Time,
  ok: z.boolean(),
  declined: z.boolean().optional().describe('The person denied it, or called it off before it began.'),
  ms: z.number(),
  error: z.string().optional(),
});
export type CallView = z.infer<typeof CallView>;

export const ToolFigures = z.object({
  tool: z.string(),
  calls: z.int(),
  failures: z.int().describe('A call that the person declined is not one.'),
  median_ms: z.number().nullable().describe('Of the calls that worked.'),
  p95_ms: z.number().nullable(),
});
export type ToolFigures = z.infer<typeof ToolFigures>;

export const GrantView = z.object({ id: z.string(), tool: z.string(), granted_at: Time });
export type GrantView = z.infer<typeof GrantView>;
