import type { DayView } from '../../../src/protocol/api/conversations.ts';
import { withQuery } from '../api.ts';
import { useCast } from '../cast.ts';
import { count, seconds } from '../format.ts';
import { useData } from '../load.ts';
import { type Query, refine } from '../route.ts';
import { Empty, Hint, Loaded, PageHead } from '../ui/blocks.tsx';
import { Chart } from '../ui/chart.tsx';
import { binder, SelectField } from '../ui/fields.tsx';
import { Table } from '../ui/table.tsx';

const DAY_MS = 86_400_000;
const PERIODS = { 7: 'Last 7 days', 30: 'Last 30 days', 90: 'Last 90 days' };

interface Measure {
  title: string;
  of(rows: DayView[]): number;
  format(value: number): string;
  /** Filters the list of conversations to those behind it. */
  filter?: Query;
}

const total = (amount: (row: DayView) => number) => (rows: DayView[]) =>
  rows.reduce((sum, row) => sum + amount(row), 0);
const waited = total(({ mean_wait_ms, waits }) => (mean_wait_ms ?? 0) * waits);
const waits = total((row) => row.waits);

const MEASURES: Measure[] = [
  { title: 'Conversations', of: total((row) => row.conversations), format: count, filter: {} },
  { title: 'Minutes', of: total((row) => row.minutes), format: count },
  { title: 'Tokens', of: total((row) => row.tokens), format: count },
  {
    title: 'Mean wait',
    of: (rows) => waited(rows) / Math.max(1, waits(rows)),
    format: (ms) => (ms ? seconds(ms) : '–'),
  },
  { title: 'Failed calls', of: total((row) => row.failed_calls), format: count, filter: { failed: 'true' } },
];

function outcomesIn(rows: DayView[]): Measure[] {
  const names = [...new Set(rows.flatMap(({ outcomes }) => Object.keys(outcomes)))].sort();
  return names.map((outcome) => ({
    title: outcome,
    of: total(({ outcomes }) => outcomes[outcome] ?? 0),
    format: count,
    filter: { outcome },
  }));
}

export function Overview({ query }: { query: Query }) {
  const cast = useCast();
  const { agent } = query;
  const period = Object.hasOwn(PERIODS, query.days ?? '') ? `${query.days}` : '30';
  const first = new Date().setHours(0, 0, 0, 0) - (Number(period) - 1) * DAY_MS;
  const days = Array.from({ length: Number(period) }, (_, at) => new Date(first + at * DAY_MS).toISOString());
  const figures = useData<DayView[]>(
    withQuery('/v1/overview', { agent_id: agent, days: period, from: days[0] }),
  );
  const bind = binder(query, (change) => refine(withQuery('#/overview', { ...query, ...change })));

  return (
    <>
      <PageHead title="Overview" about="What your visitors did, day by day.">
        <SelectField<string>
          label="Agent"
          bare
          placeholder="All agents"
          options={cast.options}
          {...bind('agent')}
        />
        <SelectField<string> label="Period" bare options={PERIODS} {...bind('days')} value={period} />
      </PageHead>
      <Loaded from={figures}>
        {(rows) => (
          <>
            <div class="charts">
              {[...MEASURES, ...outcomesIn(rows)].map(({ title, of, format, filter }) => (
                <Chart
                  key={title}
                  {...{ title, format }}
                  total={of(rows)}
                  href={filter && withQuery('#/conversations', { agent, trial: 'false', ...filter })}
                  bars={days.map((day) => ({
                    label: dayLabel(day),
                    value: of(rows.filter((row) => row.day === day)),
                  }))}
                />
              ))}
            </div>
            <div class="card flush">
              <Table
                rows={[...new Set(rows.map(({ agent_id }) => agent_id))]}
                keyOf={(id) => id}
                columns={[
                  {
                    title: 'Agent',
                    look: 'main',
                    cell: (id) => (
                      <a href={withQuery('#/overview', { ...query, agent: id })}>{cast.nameOf(id)}</a>
                    ),
                  },
                  ...MEASURES.map(({ title, of, format }, at) => ({
                    title,
                    look: at === 0 ? 'end' : 'end minor',
                    cell: (id: string) => format(of(rows.filter(({ agent_id }) => agent_id === id))),
                  })),
                ]}
                empty={
                  <Empty icon="lines" title="No visitors in this period">
                    <a href="#/agents">Share an agent</a>, and its figures appear here.
                  </Empty>
                }
              />
            </div>
            <Hint text="The wait is from the end of a turn to the first sound of its answer. Trials, kiosks and erased conversations are not counted." />
          </>
        )}
      </Loaded>
    </>
  );
}

/** By its middle, since a change of the clocks moves its start by an hour. */
function dayLabel(start: string): string {
  return new Date(Date.parse(start) + DAY_MS / 2).toLocaleDateString(undefined, {
    day: 'numeric',
    month: 'short',
  });
}
