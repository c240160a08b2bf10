import * as z from 'zod/mini';

/** Brand colours for a built-in presenter and its page, each as `#rrggbb`. */
export const Colours = z.partialRecord(z.enum(['accent', 'clothes', 'stage']), z.string());
export type Colours = z.infer<typeof Colours>;

/** Who is on the stage. The files of an imported face are served beneath the link, at `face/FILE`. */
export const Face = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.enum(['illustrated', 'model', 'photo', 'video']),
  colours: z.optional(Colours),
});
export type Face = z.infer<typeof Face>;

/** Who agreed to a filmed presenter, in the operator's words, and when that was recorded. */
export const Consent = z.object({ text: z.string(), recorded_at: z.string() });
export type Consent = z.infer<typeof Consent>;
