import { z } from 'zod';
import { Role } from '../events.ts';
import { Time, Warnings } from './common.ts';

/** A session as Mirako describes one. */
export const SessionInfo = z.object({
  session_id: z.string().describe('Also the id of its conversation.'),
  agent_id: z.string(),
  metis_model: z.string().describe('The language model, since no face model is involved.'),
  state: z.literal('running'),
  start_time: Time,
  idle_timeout: z.int().describe('Minutes, or -1 for never.'),
  user_id: Role,
  avatar: z.object({ id: z.string(), name: z.string() }),
});
export type SessionInfo = z.infer<typeof SessionInfo>;

const link = {
  session_token: z.string().describe("The visitor's token. It opens this conversation and nothing else."),
  url: z.string().describe("The visitor's link."),
};

export const StartedSession = z.object({ session: SessionInfo, ...link, warnings: Warnings });
export type StartedSession = z.infer<typeof StartedSession>;

export const SessionProfile = z.object({
  session_id: z.string(),
  ...link,
  avatar: z.object({ id: z.string(), name: z.string(), supported_interactive_models: z.array(z.string()) }),
});
