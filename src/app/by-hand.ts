import type { Agent } from '../config/agent.ts';
import { Ledger } from '../history/ledger.ts';
import { Log } from '../history/log.ts';
import type { Ask } from '../tools/asking.ts';
import type { GateOptions } from '../tools/gate.ts';
import { createToolkit, type Toolkit } from '../tools/toolkit.ts';
import type { Host } from './host.ts';

type Operator = { askWith(log: Log): Ask } & Pick<GateOptions, 'signal' | 'onProgress'>;

/** An agent's tools with no model, for the operator to list or call. Calls pass the gate and are logged. */
export async function withTools<T>(
  host: Host,
  agent: Agent,
  operator: Operator,
  use: (tools: Toolkit, log: Log) => Promise<T>,
): Promise<T> {
  const { store, clock, warn } = host;
  const lease = await host.begin(agent, 'operator');
  const log = new Log({ store: store.conversations, lease, clock, folds: [] });
  const tools = createToolkit({
    ...operator,
    log,
    ask: operator.askWith(log),
    clock,
    warn,
    role: 'operator',
    grants: store.grants,
    ledger: new Ledger(),
    listings: host.openTools(agent, lease.conversation),
    budget: Number.POSITIVE_INFINITY,
  });
  try {
    return await use(tools, log);
  } finally {
    await Promise.all([tools.catalogue.close(), log.stored()]);
    if (log.storedSeq === 0) await store.conversations.erase(lease.conversation);
  }
}
