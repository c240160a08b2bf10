import type { Ledger } from '../history/ledger.ts';
import { type ApprovalOptions, Approvals } from './approvals.ts';
import { cancellingTool } from './cancelling.ts';
import { Catalogue, type Listing } from './catalogue.ts';
import { Gate, type GateOptions } from './gate.ts';
import { longResultReader } from './long-results.ts';

export interface Toolkit {
  catalogue: Catalogue;
  gate: Gate;
}

type ToolkitOptions = Omit<GateOptions, 'catalogue' | 'approvals'> &
  ApprovalOptions & { listings: readonly Listing[]; ledger: Ledger };

/** The tools of one conversation, behind their gate. */
export function createToolkit(options: ToolkitOptions): Toolkit {
  const { listings, ledger, log, budget, warn } = options;
  const reader = longResultReader({ exist: () => ledger.hasHandles, blob: (id) => log.blob(id), budget });
  const canceller = cancellingTool(ledger, (call) => gate.cancel(call));
  const catalogue = new Catalogue([...listings, reader, canceller], warn);
  const gate = new Gate({ ...options, catalogue, approvals: new Approvals(options) });
  return { catalogue, gate };
}
