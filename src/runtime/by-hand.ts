import type { Agent } from '../config/agent.ts';
import { personalise } from '../config/personalise.ts';
import { Ledger } from '../history/ledger.ts';
import { Log } from '../history/log.ts';
import type { Ask } from '../tools/asking.ts';
import type { GateOptions } from '../tools/gate.ts';
import { pageTool } from '../tools/page/source.ts';
import { Toolkit } from '../tools/toolkit.ts';
import { type Runtime, warnOfLeftOut } from './runtime.ts';

type Operator = { askWith(log: Log): Ask } & Pick<GateOptions, 'signal' | 'onProgress'>;

/** An agent's tools with no model, for the operator to list or call. Calls pass the gate and are logged. */
export async function withTools<T>(
  runtime: Runtime,
  agent: Agent,
  operator: Operator,
  use: (tools: Toolkit, log: Log) => Promise<T>,
): Promise<T> {
  const { store, clock, warn } = runtime;
  warnOfLeftOut(agent, warn);
  return runtime.withLog(agent, undefined, async (lease) => {
    const log = new Log({ store: store.conversations, lease, clock, folds: [] });
    const { signal, onProgress } = operator;
    const tools = new Toolkit({
      ...{ log, clock, warn, signal, onProgress },
      ask: operator.askWith(log),
      role: 'operator',
      hasScreen: false,
      grants: store.grants,
      ledger: new Ledger(),
      budget: Number.POSITIVE_INFINITY,
    });
    const inPage = (agent.pageTools ?? []).map((entry) => pageTool(entry, undefined));
    tools.use([...runtime.toolsFor(agent, lease.conversation)(personalise(agent)), ...inPage]);
    return use(tools, log).finally(() => Promise.all([tools.catalogue.close(), log.stored()]));
  });
}
