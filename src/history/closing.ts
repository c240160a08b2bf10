import type { EndReason } from '../protocol/events.ts';
import { Ledger } from './ledger.ts';
import { Log, type LogOptions, type LogStore, readLog } from './log.ts';

/** Ends a conversation that nobody is running. Returns the reason, which is the log's own if it had ended. */
export async function closeLog(options: Omit<LogOptions, 'folds'>, reason: EndReason): Promise<EndReason> {
  const ledger = new Ledger();
  const log = new Log({ ...options, folds: [ledger] });
  await log.replay();
  if (ledger.ending) return ledger.ending;
  for (const fact of ledger.looseEnds()) log.append(fact);
  log.append({ type: 'ended', reason });
  await log.stored();
  return reason;
}

/** Why a conversation ended, if its log says. */
export async function endingOf(store: LogStore, id: string): Promise<EndReason | undefined> {
  const ledger = new Ledger();
  for await (const { fact } of readLog(store, id)) ledger.apply(fact);
  return ledger.ending;
}
