import { z } from 'zod';

export const Time = z.iso.datetime();

export const Warnings = z.array(z.string()).describe('What was passed over, such as a misspelt key.');

export const Problem = z.object({ title: z.string(), status: z.int(), detail: z.string() });

export function pageOf<Item extends z.ZodType>(item: Item) {
  return z.object({
    data: z.array(item),
    next: z.string().optional().describe('Give it as `after` for the next page. The last page has none.'),
  });
}

export const Settings = z.object({
  retention_days: z.number().nullable().describe('Null keeps conversations for ever.'),
  retention_is_fixed: z.boolean().describe('The server was started with `--retention-days`.'),
  version: z.string(),
  url: z.string(),
  database: z.enum(['sqlite', 'postgresql']),
  nodes: z.int(),
});
export type Settings = z.infer<typeof Settings>;
