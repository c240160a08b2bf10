import { explain } from '../../base/errors.ts';
import type { SessionRow } from '../../store/sessions.ts';
import type { HandoverParts } from './handover.ts';

/** Makes this node agree with the database on what it holds, and ends the sessions that nobody came back to. */
export async function sweep({ host, peers, holdings, sessions }: HandoverParts): Promise<void> {
  const { store, clock, warn } = host;
  const believed = holdings.all();
  const recorded = new Set(await store.sessions.heldBy(peers.id));
  for (const { conversation } of believed) {
    if (!recorded.has(conversation.id)) void conversation.release();
  }
  for (const id of recorded) {
    if (holdings.get(id) || holdings.isChanging(id)) continue;
    await holdings.inTurn(id, () => store.sessions.park(id, peers.id, clock.now()));
  }

  const isOursToEnd = ({ id, node, sealed, leaves_at }: SessionRow) =>
    (node === null || node === peers.id) &&
    !holdings.get(id)?.isAttended &&
    ((node === null && !sealed) || (leaves_at !== null && leaves_at <= clock.now()));
  for (const row of await store.sessions.overdue(clock.now())) {
    if (!isOursToEnd(row) || holdings.isChanging(row.id)) continue;
    // One whose servers are slow to close must not hold up the heartbeat.
    sessions.end(row.id, row.sealed ? 'left' : 'failed', isOursToEnd).catch((error) => warn(explain(error)));
  }
}
