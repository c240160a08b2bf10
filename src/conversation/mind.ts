import type { CompereError } from '../base/errors.ts';
import type { Context } from '../history/context.ts';
import type { Ledger } from '../history/ledger.ts';
import type { Log } from '../history/log.ts';
import type { EngineName } from '../protocol/events.ts';
import type { Engine } from '../reasoning/engine.ts';
import type { Listing } from '../tools/catalogue.ts';
import type { Toolkit } from '../tools/toolkit.ts';
import type { Compactor } from './compactor.ts';

/** The parts of a conversation that its mind may work with. */
export interface Workspace {
  log: Log;
  context: Context;
  ledger: Ledger;
  /** Only for use once the conversation is open, since the mind's own tools are among them. */
  tools(): Toolkit;
  signal: AbortSignal;
}

/** How one conversation thinks. */
export interface Mind {
  /** The engine for the next reply. It may differ from the last. */
  engine(): Engine;
  /** Why it cannot switch to this engine, if it cannot. */
  faultOf?(engine: EngineName): CompereError | undefined;
  /** The names in its documents, for hearing. */
  names?(): readonly string[];
  /** Tools that its engines bring with them. */
  listings: Listing[];
  /** Characters of one tool result that its model may be given. */
  resultBudget: number;
  compactor?: Compactor;
}
