import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { ClusterNode } from '../../cluster/node.ts';
import type { Served } from './requests.ts';

const SECONDS = [0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10, 30];
/** A model can make up a tool's name, and each name is a series for good. */
const MOST_TOOLS = 500;

export function createMetrics({ live, peers }: ClusterNode) {
  const registry = new Registry();
  const named = <Label extends string>(name: string, help: string, ...labelNames: Label[]) => ({
    name,
    help,
    labelNames,
    registers: [registry],
  });
  const gauge = (name: string, help: string, read: () => number) =>
    new Gauge({
      ...named(name, help),
      collect() {
        this.set(read());
      },
    });
  const histogram = <Label extends string>(name: string, help: string, ...labels: Label[]) =>
    new Histogram({ ...named(name, help, ...labels), buckets: SECONDS });

  gauge('compere_sessions', 'Sessions that this node holds.', () => live.size);
  gauge('compere_session_capacity', 'The most that it will hold.', () => peers.capacity);
  gauge('process_resident_memory_bytes', 'Resident memory.', process.memoryUsage.rss);
  gauge('nodejs_heap_size_used_bytes', 'Heap in use.', () => process.memoryUsage().heapUsed);
  gauge(
    'nodejs_active_resources',
    'Open sockets, timers and children.',
    () => process.getActiveResourcesInfo().length,
  );
  new Counter({
    ...named('process_cpu_seconds_total', 'User and system CPU time.'),
    collect() {
      const { user, system } = process.cpuUsage();
      this.reset();
      this.inc((user + system) / 1e6);
    },
  });
  const started = new Counter(named('compere_sessions_started_total', 'Sessions started.', 'agent'));
  const ended = new Counter(
    named('compere_sessions_ended_total', 'Sessions ended or moved.', 'agent', 'reason'),
  );
  const refused = new Counter(named('compere_sessions_refused_total', 'Newcomers turned away.', 'limit'));
  const replies = new Counter(named('compere_replies_total', 'Replies.', 'agent', 'outcome'));
  const unbacked = new Counter(
    named('compere_unbacked_claims_total', 'Replies that claim an action which no call backs.', 'agent'),
  );
  const tokens = new Counter(named('compere_tokens_total', "Replies' tokens.", 'agent', 'direction'));
  const stages = histogram(
    'compere_reply_stage_seconds',
    "From the end of a person's turn to each stage.",
    'stage',
  );
  const calls = histogram('compere_tool_call_seconds', 'Tool calls.', 'tool', 'ok');
  const requests = histogram('compere_http_request_seconds', 'HTTP requests.', 'method', 'route', 'status');

  const tools = new Set<string>();
  const { events } = live;
  events.on('opened', ({ row }) => started.inc({ agent: row.agent }));
  events.on('closed', ({ row }, reason) => ended.inc({ agent: row.agent, reason }));
  events.on('refused', (limit) => refused.inc({ limit }));
  events.on('fact', ({ row: { agent } }, fact) => {
    if (fact.type === 'tool_settled') {
      if (tools.size < MOST_TOOLS && (fact.ok || fact.ms > 0)) tools.add(fact.tool);
      calls.observe(
        { tool: tools.has(fact.tool) ? fact.tool : 'other', ok: String(fact.ok) },
        fact.ms / 1000,
      );
    } else if (fact.type === 'reply_ended' && fact.timings) {
      replies.inc({ agent, outcome: fact.outcome });
      if (fact.unbacked_claims) unbacked.inc({ agent });
      for (const [direction, count] of Object.entries(fact.tokens ?? {}))
        tokens.inc({ agent, direction }, count);
      for (const [stage, ms] of Object.entries(fact.timings))
        stages.observe({ stage }, Math.max(ms, 0) / 1000);
    }
  });

  return {
    mediaType: registry.contentType,
    text: () => registry.metrics(),
    countRequest: ({ ms, ...labels }: Served) => requests.observe(labels, ms / 1000),
  };
}
