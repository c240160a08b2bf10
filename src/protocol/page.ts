import * as z from 'zod/mini';

export const MAX_PAGE_TEXT = 16_000;
export const MAX_CONTEXTS = 20;
export const MAX_CONTEXT_NAME = 64;
export const MAX_CONTEXT_TEXT = 8000;

/** Something for the host page to do. It is sent again until it is answered, so the page must do each id once. */
export const PageCall = z.object({
  id: z.string(),
  /** One of the agent's `page_tools`, or a display operation that a tool returned. */
  kind: z.enum(['tool', 'operation']),
  name: z.string(),
  data: z.record(z.string(), z.unknown()),
  /** The tool that returned an operation, and its call. */
  source: z.optional(z.object({ tool: z.string(), call: z.string() })),
});
export type PageCall = z.infer<typeof PageCall>;

export const PageResult = z.object({
  id: z.string(),
  /** `unknown` is a page that was left while its handler ran. `ignored` is an operation that the site never handles. */
  outcome: z.enum(['done', 'failed', 'unhandled', 'unknown', 'ignored']),
  text: z.string().check(z.maxLength(MAX_PAGE_TEXT)),
});
export type PageResult = z.infer<typeof PageResult>;

/** All that the present page tells the model, by name. */
export const PageContext = z
  .record(z.string().check(z.maxLength(MAX_CONTEXT_NAME)), z.string().check(z.maxLength(MAX_CONTEXT_TEXT)))
  .check(z.refine((texts) => Object.keys(texts).length <= MAX_CONTEXTS));
export type PageContext = z.infer<typeof PageContext>;
