import * as z from 'zod/mini';

export const THEMES = ['auto', 'light', 'dark'] as const;

/** How an agent's page is branded, beside its colours. */
export const Look = z.object({
  theme: z.optional(z.enum(THEMES)),
  /** Font families as CSS lists them, or the http(s) address of a font file. */
  font: z.optional(z.string()),
  logoUrl: z.optional(z.string()),
  title: z.optional(z.string()),
});
export type Look = z.infer<typeof Look>;
