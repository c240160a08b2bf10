import type { Ms } from '../base/clock.ts';
import { explain } from '../base/errors.ts';
import { GIVEN_UP, type SessionRow } from '../store/sessions.ts';
import type { MoveParts } from './moves.ts';

/** More than the clocks of two nodes may differ by. */
const SKEW: Ms = 3000;

/** Makes this node agree with the database on what it holds, and ends the sessions that nobody came back to. */
export async function sweep({ runtime, peers, live, sessions }: MoveParts): Promise<void> {
  const { store, clock, warn } = runtime;
  const believed = live.all();
  const recorded = new Set(await store.sessions.heldBy(peers.id));
  for (const { conversation } of believed) {
    if (!recorded.has(conversation.id)) void conversation.release();
  }
  for (const id of recorded) {
    if (live.get(id) || live.isChanging(id)) continue;
    await live.inTurn(id, () => store.sessions.park(id, peers.id, clock.now()));
  }

  // A wait that was dated by a clock that ran ahead would keep its place until that time came.
  await store.sessions.restartWaitsAfter(clock.now() + SKEW, peers.id, clock.now());

  const isOursToEnd = ({ id, node, leaves_at }: SessionRow) =>
    (node === null || node === peers.id) &&
    (leaves_at === GIVEN_UP || !live.get(id)?.isAttended) &&
    leaves_at !== null &&
    leaves_at <= clock.now();
  for (const row of await store.sessions.overdue(clock.now())) {
    if (!isOursToEnd(row) || live.isChanging(row.id)) continue;
    // One whose servers are slow to close must not hold up the heartbeat.
    sessions
      .end(row.id, live.get(row.id)?.isAttended ? 'idle' : 'left', isOursToEnd)
      .catch((error) => warn(explain(error)));
  }
}
