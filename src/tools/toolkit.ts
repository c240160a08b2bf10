import { type ApprovalOptions, Approvals } from './approvals.ts';
import { AppServer } from './apps/app-server.ts';
import { Apps } from './apps/apps.ts';
import { cancellingTool } from './cancelling.ts';
import { Catalogue, type Listing } from './catalogue.ts';
import { Gate, type GateOptions } from './gate.ts';
import { longResultReader } from './long-results.ts';

export interface Toolkit {
  catalogue: Catalogue;
  gate: Gate;
  apps: Apps;
}

type ToolkitOptions = Omit<GateOptions, 'catalogue' | 'approvals'> &
  Omit<ApprovalOptions, 'secrets'> & { listings: readonly Listing[] };

/** The tools of one conversation, behind their gate. */
export function createToolkit(options: ToolkitOptions): Toolkit {
  const { listings, ledger, log, budget, clock, warn } = options;
  const reader = longResultReader({
    exist: () => ledger.handles.size > 0,
    blob: (id) => log.blob(id),
    budget,
  });
  const canceller = cancellingTool(ledger, (call) => gate.cancel(call));
  const servers = listings.map(({ source, label }) => ({ source: AppServer.around(source, clock), label }));
  const catalogue = new Catalogue([...servers, reader, canceller], warn);
  const approvals = new Approvals({ ...options, secrets: () => catalogue.secrets() });
  const gate = new Gate({ ...options, catalogue, approvals });
  return { catalogue, gate, apps: new Apps({ ...options, catalogue, gate }) };
}
