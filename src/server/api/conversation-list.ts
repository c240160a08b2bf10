import { stringify } from 'csv-stringify/sync';
import { z } from 'zod';
import { DAY } from '../../base/clock.ts';
import type { Flow } from '../../base/flow.ts';
import { hashOf } from '../../base/tokens.ts';
import { digestLogs } from '../../history/digests.ts';
import { pageOf } from '../../protocol/api/common.ts';
import { ConversationView, DayView } from '../../protocol/api/conversations.ts';
import { PersonState } from '../../protocol/events.ts';
import type { ConversationQuery } from '../../store/archive.ts';
import { wordsIn } from '../../store/digests.ts';
import { dayOf } from '../../store/usage.ts';
import { viewOf } from './conversations.ts';
import { type Call, endpoint, Id, iso } from './endpoint.ts';
import { cursor, limit, PERIOD, paged } from './paging.ts';
import { streamed } from './streamed.ts';

/** Logs are digested once a minute. A request that needs them first digests this many of the latest. */
const DIGESTED_FIRST = 200;
const EXPORTED_AT_ONCE = 500;

const Filters = z.object({
  agent_id: z.string().optional(),
  visitor_id: Id.optional(),
  link_id: Id.optional().describe('The share link by which it began.'),
  live: z.stringbool().optional(),
  trial: z.stringbool().optional(),
  person: z.optional(PersonState),
  failed: z.stringbool().optional().describe('Whether a call or a reply failed in it.'),
  outcome: Id.optional().describe('A yes-or-no field of the analysis that is yes.'),
  q: z
    .string()
    .max(200)
    .optional()
    .describe('Words that were all said in it. Each may be the start of a longer one.'),
  ...PERIOD,
});
type Filters = z.infer<typeof Filters>;

export const conversationListEndpoints = [
  endpoint({
    route: 'GET /v1/conversations',
    summary: 'List conversations, newest first',
    query: Filters.extend({ limit: limit(50), after: cursor(z.object({ startedAt: z.number(), id: Id })) }),
    answer: pageOf(ConversationView),
    async handle(call) {
      const { limit, after } = call.query;
      const rows = await matching(call, { limit: limit + 1, after });
      return paged(rows, limit, viewOf, ({ startedAt, id }) => ({ startedAt, id }));
    },
  }),
  endpoint({
    route: 'GET /v1/conversations.csv',
    summary: "Download them as a table. With `agent_id`, each of that agent's fields is a column",
    query: Filters,
    gives: 'text/csv',
    async handle(call) {
      const { agent_id } = call.query;
      const fields =
        agent_id === undefined ? undefined : (await call.agents.find(agent_id))?.analysis?.fields;
      return streamed(call.c, table(call, fields && Object.keys(fields)), {
        'Content-Type': 'text/csv; charset=utf-8',
        'Content-Disposition': 'attachment; filename="conversations.csv"',
      });
    },
  }),
  endpoint({
    route: 'GET /v1/overview',
    summary: "Each agent's figures for each day that had conversations. Trials and your own are left out",
    query: z.object({
      agent_id: z.string().optional(),
      days: z.coerce.number().int().min(1).max(366).default(30),
      from: PERIOD.from.describe('When the first day begins. By default, the last day is today in UTC.'),
    }),
    data: z.array(DayView),
    async handle({ runtime: { store, clock }, signal, query: { agent_id, days, from } }) {
      await digestLogs(store, DIGESTED_FIRST, signal);
      const first = from ?? (dayOf(clock.now()) - days + 1) * DAY;
      return (await store.overview(first, days, agent_id)).map(({ day, agent, length, waited, ...rest }) => ({
        ...rest,
        day: iso(day),
        agent_id: agent,
        minutes: length / 60_000,
        mean_wait_ms: rest.waits > 0 ? waited / rest.waits : null,
      }));
    },
  }),
];

async function matching(
  { runtime: { store }, signal, query: filters }: Call<Filters>,
  page: Pick<ConversationQuery, 'limit' | 'after'>,
) {
  const { agent_id: agent, visitor_id: visitor, link_id, q = '', ...rest } = filters;
  const query = { ...rest, ...page, agent, visitor, link: link_id && hashOf(link_id) };
  const words = wordsIn(q);
  if (q.trim() && words.length === 0) return [];
  if (words.length > 0 || query.failed !== undefined) await digestLogs(store, DIGESTED_FIRST, signal);
  return words.length > 0 ? store.archive.search(words, query) : store.archive.list(query);
}

const COLUMNS = ['id', 'agent_id', 'started_at', 'active_at', 'turns', 'trial', 'title'] as const;
/** A spreadsheet would run a cell that begins like a formula, and Excel needs the mark to read UTF-8. */
const FOR_SPREADSHEETS = {
  escape_formulas: true,
  record_delimiter: 'windows',
  quoted_string: true,
  cast: { boolean: String },
} as const;

async function* table(call: Call<Filters>, fields: string[] | undefined): Flow<string> {
  const header = [...COLUMNS, 'visitor_id', 'visitor_name', 'summary', ...(fields ?? ['fields'])];
  yield stringify([header], { ...FOR_SPREADSHEETS, bom: true });
  let after: ConversationQuery['after'];
  do {
    const page = await matching(call, { limit: EXPORTED_AT_ONCE, after });
    const rows = page
      .map(viewOf)
      .map(({ visitor, analysis, ...view }) => [
        ...COLUMNS.map((column) => view[column]),
        ...[visitor?.id, visitor?.name, analysis?.summary],
        ...(fields?.map((name) => analysis?.fields[name]) ?? [analysis?.fields]),
      ]);
    yield stringify(rows, FOR_SPREADSHEETS);
    after = page[EXPORTED_AT_ONCE - 1];
  } while (after);
}
