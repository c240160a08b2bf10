import { z } from 'zod';
import { Time, Warnings } from './common.ts';

const Approval = z.enum(['never', 'sometimes', 'always']);

export const ToolEntry = z.looseObject({
  name: z.string().optional(),
  url: z.string().optional(),
  authToken: z.string().optional(),
  allowed_tools: z.array(z.string()).optional(),
  require_approval: Approval.optional(),
});
export type ToolEntry = z.infer<typeof ToolEntry>;

export const AgentView = z
  .looseObject({
    id: z.string(),
    name: z.string(),
    source: z.enum(['api', 'config']).describe("A profile in the server's config cannot be changed here."),
    revision: z.int().describe('Send it back, and the change is refused if another came first.'),
    created_at: Time,
    updated_at: Time,
    runtime_kind: z.literal('managed_agent'),
    url: z.string().optional().describe('Of a profile that is published.'),
    in_effect: z
      .object({ avatar_id: z.string(), voice_profile_id: z.string(), llm_model: z.string() })
      .optional()
      .describe('With defaults filled in.'),
    fault: z.string().optional().describe('Why it cannot run as things stand.'),
    warnings: Warnings,
    tools: z.array(ToolEntry).optional(),
  })
  .describe('Also has the keys that it was given, with `***` for each secret.');
export type AgentView = z.infer<typeof AgentView>;

export const ServerState = z.object({
  name: z.string(),
  ok: z.boolean(),
  needs_visitor: z
    .boolean()
    .optional()
    .describe("It was not tried, because its headers take a visitor's values."),
  error: z.string().optional(),
  transport: z.string().optional(),
  revision: z.string().optional(),
  connect_ms: z.number().optional(),
  list_ms: z.number().optional(),
  tools: z
    .array(
      z.object({ name: z.string(), description: z.string(), read_only: z.boolean(), allowed: z.boolean() }),
    )
    .describe('All that it offers, by their own names.'),
});
export type ServerState = z.infer<typeof ServerState>;

export const DefinedServer = z.object({
  name: z.string(),
  kind: z.enum(['stdio', 'http']),
  allowed_tools: z.array(z.string()).optional(),
  require_approval: Approval,
});
export type DefinedServer = z.infer<typeof DefinedServer>;

export const DocumentView = z.object({ id: z.string(), name: z.string(), bytes: z.int(), created_at: Time });
export type DocumentView = z.infer<typeof DocumentView>;

/** As Mirako describes an agent's route. */
export const LinkView = z.object({
  id: z
    .string()
    .describe('Whoever knows it can start a conversation. It is what `<compere-avatar agent>` takes.'),
  agent_id: z.string(),
  label: z.string().optional(),
  path: z.string(),
  url: z.string(),
  status: z.enum(['active', 'expired', 'revoked']),
  route_version: z.int(),
  created_at: Time,
  updated_at: Time,
  expires_at: Time.nullable(),
  revoked_at: Time.nullable(),
});
export type LinkView = z.infer<typeof LinkView>;

const Amounts = z.object({
  sessions: z.number(),
  minutes: z.number(),
  turns: z.number(),
  tokens: z.number(),
});

export const UsageView = z.object({
  today: Amounts,
  daily: Amounts.describe('The caps in force. -1 is no cap.'),
  daily_per_address: Amounts,
});
export type UsageView = z.infer<typeof UsageView>;
