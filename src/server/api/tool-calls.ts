import { z } from 'zod';
import { Fact, type FactOf, isFailure } from '../../history/facts.ts';
import { pageOf } from '../../protocol/api/common.ts';
import { CallView, ToolFigures } from '../../protocol/api/conversations.ts';
import { endpoint, Id, iso } from './endpoint.ts';
import { cursor, limit, PERIOD, paged } from './paging.ts';

const CALLS_COUNTED = 20_000;
const LONGEST_ERROR = 500;

export const toolCallEndpoints = [
  endpoint({
    route: 'GET /v1/tool-calls',
    summary: 'List finished tool calls, newest first. A transcript has their arguments and results',
    query: z.object({
      tool: z.string().optional().describe('As `server/tool`.'),
      failed: z.stringbool().optional(),
      ...PERIOD,
      limit: limit(50),
      after: cursor(z.object({ at: z.number(), conversation: Id, seq: z.int32() })),
    }),
    answer: pageOf(CallView),
    async handle({ runtime, query }) {
      const rows = await runtime.store.archive.calls({ ...query, limit: query.limit + 1 });
      return paged(rows, query.limit, viewOf, ({ fact: _, ...place }) => place);
    },
  }),
  endpoint({
    route: 'GET /v1/tools',
    summary: `Each tool's calls, failures and times, over the period's latest ${CALLS_COUNTED} calls`,
    query: z.object(PERIOD),
    data: z.array(ToolFigures),
    async handle({ runtime, query }) {
      const rows = await runtime.store.archive.toolFigures(query, CALLS_COUNTED);
      return rows.map(({ median, p95, ...row }) => ({ ...row, median_ms: median, p95_ms: p95 }));
    },
  }),
];

function viewOf({ conversation, at, fact }: { conversation: string; at: number; fact: unknown }): CallView {
  const settled = Fact.parse(fact) as FactOf<'tool_settled'>;
  const { call, tool, ok, ms, text, detail = text } = settled;
  const error = isFailure(settled) ? detail.slice(0, LONGEST_ERROR) : undefined;
  const declined = (!ok && !isFailure(settled)) || undefined;
  return { conversation_id: conversation, id: call, tool, at: iso(at), ok, declined, ms, error };
}
