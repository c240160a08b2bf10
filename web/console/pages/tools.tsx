import { useMemo } from 'preact/hooks';
import type { CallView, ToolFigures } from '../../../src/protocol/api/conversations.ts';
import { path, withQuery } from '../api.ts';
import { count, duration, moment } from '../format.ts';
import { useData, usePages } from '../load.ts';
import { type Query, refine } from '../route.ts';
import { Card, Empty, Figures, Hint, Loaded, Meter, PageHead, Tag } from '../ui/blocks.tsx';
import { Check, SelectField } from '../ui/fields.tsx';
import { More, Table } from '../ui/table.tsx';

const DAY_MS = 86_400_000;
const PERIODS = { 1: 'Last 24 hours', 7: 'Last 7 days', 30: 'Last 30 days' };
const METHOD = 'A call that the visitor declined is not a failure. Times are of the calls that worked.';

const time = (ms?: number | null) => (typeof ms === 'number' ? duration(ms) : '–');

/** The figures of the period that the address names, and the control that changes it. */
function usePeriod(place: string, query: Query) {
  const { days } = query;
  const from = useMemo(() => new Date(Date.now() - Number(days) * DAY_MS).toJSON() ?? undefined, [days]);
  const change = (values: Query) => refine(withQuery(place, { ...query, ...values }));
  return {
    from,
    change,
    figures: useData<ToolFigures[]>(withQuery('/v1/tools', { from })),
    picker: (
      <SelectField<string>
        label="Period"
        bare
        placeholder="Any time"
        options={PERIODS}
        value={days}
        onChange={(days) => change({ days })}
      />
    ),
  };
}

export function Tools({ query }: { query: Query }) {
  const { figures, picker } = usePeriod('#/tools', query);
  return (
    <>
      <PageHead title="Tools" about="What every agent has called. Add tools in an agent's own page.">
        {picker}
      </PageHead>
      <Loaded from={figures}>
        {(rows) => {
          const total = (key: 'calls' | 'failures') => rows.reduce((sum, row) => sum + row[key], 0);
          const most = Math.max(...rows.map(({ calls }) => calls));
          return (
            <>
              <Figures
                of={{
                  'Tools used': count(rows.length),
                  Calls: count(total('calls')),
                  Failures: count(total('failures')),
                }}
              />
              <div class="card flush">
                <Table
                  rows={rows}
                  keyOf={({ tool }) => tool}
                  columns={[
                    {
                      title: 'Tool',
                      look: 'main',
                      cell: ({ tool, calls }) => (
                        <div class="spent">
                          <a class="cover clipped" href={withQuery(path`#/tools/${tool}`, query)}>
                            <code>{tool}</code>
                          </a>
                          <Meter stage="tool" share={calls / most} />
                        </div>
                      ),
                    },
                    { title: 'Calls', look: 'end', cell: ({ calls }) => count(calls) },
                    {
                      title: 'Failures',
                      look: 'end',
                      cell: ({ failures }) => (
                        <span class={failures > 0 ? 'danger' : undefined}>{count(failures)}</span>
                      ),
                    },
                    { title: 'Median', look: 'end minor', cell: ({ median_ms }) => time(median_ms) },
                    { title: '95th percentile', look: 'end minor', cell: ({ p95_ms }) => time(p95_ms) },
                  ]}
                  empty={
                    <Empty icon="tool" title={query.days ? 'No calls in this period' : 'No calls yet'}>
                      A tool appears here once an agent has called it.
                    </Empty>
                  }
                />
              </div>
              {rows.length > 0 && (
                <Hint text={`${METHOD} Only a period's latest 20,000 calls are counted.`} />
              )}
            </>
          );
        }}
      </Loaded>
    </>
  );
}

export function ToolPage({ tool, query }: { tool: string; query: Query }) {
  const { from, change, figures, picker } = usePeriod(path`#/tools/${tool}`, query);
  const calls = usePages<CallView>('/v1/tool-calls', { tool, from, failed: query.failed });
  return (
    <>
      <PageHead title={tool} about={METHOD}>
        {picker}
      </PageHead>
      <Loaded from={figures}>
        {(all) => {
          const own = all.find((row) => row.tool === tool);
          return (
            <Figures
              of={{
                Calls: count(own?.calls ?? 0),
                Failures: count(own?.failures ?? 0),
                Median: time(own?.median_ms),
                '95th percentile': time(own?.p95_ms),
              }}
            />
          );
        }}
      </Loaded>
      <Card
        title="Calls"
        about="Each opens in its conversation, with its arguments and result."
        flush
        actions={
          <Check
            checked={query.failed === 'true'}
            onChange={(isOn) => change({ failed: isOn ? 'true' : undefined })}
          >
            Only failures
          </Check>
        }
      >
        <Loaded from={calls}>
          {(rows) => (
            <Table
              rows={rows}
              keyOf={({ conversation_id, id }) => `${conversation_id} ${id}`}
              columns={[
                {
                  title: 'When',
                  look: 'main',
                  cell: ({ conversation_id, id, at, error }) => (
                    <>
                      <a class="cover" href={path`#/conversations/${conversation_id}?call=${id}`}>
                        {moment(at)}
                      </a>
                      {error && <p class="hint excerpt">{error}</p>}
                    </>
                  ),
                },
                {
                  title: 'Outcome',
                  cell: ({ ok, declined }) =>
                    declined ? (
                      <Tag>Declined</Tag>
                    ) : (
                      <Tag tone={ok ? 'good' : 'danger'}>{ok ? 'Worked' : 'Failed'}</Tag>
                    ),
                },
                { title: 'Time', look: 'end', cell: ({ ms }) => duration(ms) },
              ]}
              empty={<Empty icon="tool" title={query.failed ? 'No failures' : 'No calls'} />}
            />
          )}
        </Loaded>
        <More of={calls} />
      </Card>
    </>
  );
}
