import { z } from 'zod';
import { Consent, Face } from '../faces.ts';
import { Time } from './common.ts';

/** As Mirako describes an avatar, with its kind and usual voice. */
export const AvatarView = z.object({
  id: z.string(),
  name: z.string(),
  kind: Face.shape.kind,
  voice: z.string(),
  status: z.enum(['BUILDING', 'READY', 'ERROR']),
  progress: z.number().optional().describe('From 0 to 1, while it is being built.'),
  error: z.string().optional().describe('Why the build failed, and what to record again.'),
  warnings: z.array(z.string()).optional(),
  consent: z.optional(Consent),
  user_id: z.string(),
  created_at: Time,
  supported_interactive_models: z.array(z.string()),
  themes: z.array(z.never()),
});
export type AvatarView = z.infer<typeof AvatarView>;

export const VoiceView = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string(),
  languages: z.array(z.string()),
  licence: z.string(),
  is_premade: z.literal(true),
  status: z.literal('READY'),
});
export type VoiceView = z.infer<typeof VoiceView>;
