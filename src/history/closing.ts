import type { EndReason } from '../protocol/events.ts';
import { Ledger } from './ledger.ts';
import { Log, type LogOptions } from './log.ts';

/** Ends a conversation that nobody is running. */
export async function closeLog(options: Omit<LogOptions, 'folds'>, reason: EndReason): Promise<void> {
  const ledger = new Ledger();
  const log = new Log({ ...options, folds: [ledger] });
  await log.replay();
  for (const fact of ledger.looseEnds()) log.append(fact);
  log.append({ type: 'ended', reason });
  await log.stored();
}
