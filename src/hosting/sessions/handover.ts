import type { Host } from '../../app/host.ts';
import { type Ms, sleep } from '../../base/clock.ts';
import { CompereError, explain } from '../../base/errors.ts';
import type { Agent } from '../../config/agent.ts';
import type { Conversation } from '../../conversation/conversation.ts';
import type { Peers } from '../peers.ts';
import type { Held } from './held.ts';
import type { Holdings } from './holdings.ts';
import type { Recipe, Session } from './session.ts';
import type { Sessions } from './sessions.ts';

/** A holder that says nothing for this long is taken to have died. */
const ANSWER: Ms = 1500;
const ASK_AGAIN: Ms = 250;
/** Less than a client waits. It then tries again, perhaps at the holder itself. */
const LONGEST_WAIT: Ms = 8000;
/** Each move reads the whole log, starts the session's servers and renews its allowances. */
const MOVES = { burst: 20, interval: 10_000 };

export interface HandoverParts {
  host: Host;
  peers: Peers;
  holdings: Holdings;
  sessions: Sessions;
  agentOf(recipe: Recipe): Promise<Agent>;
  signal: AbortSignal;
}

/** Moves a session to the node that its visitor has reached, and away from one that is stopping. */
export class Handover {
  readonly #parts: HandoverParts;
  /** Sockets that come together share one, so that they cannot queue before an order to stop. */
  readonly #joins = new Map<string, Promise<Held | undefined>>();
  /** Sessions for which a place is kept. */
  #arriving = 0;

  constructor(parts: HandoverParts) {
    this.#parts = parts;
    parts.peers.serve({
      async release(id) {
        const conversation = parts.holdings.get(id)?.conversation;
        if (conversation?.isCalling) return false;
        await conversation?.release();
        return true;
      },
    });
  }

  /** Undefined if the session has ended. It throws if the client should try again. */
  join(id: string): Promise<Held | undefined> {
    const join =
      this.#joins.get(id) ??
      this.#parts.holdings.inTurn(id, () => this.#join(id)).finally(() => this.#joins.delete(id));
    this.#joins.set(id, join);
    return join;
  }

  /** Lets go of each session at its next pause, and of all that are left when `hurry` resolves. */
  async drain(hurry: Promise<unknown>): Promise<void> {
    const { host, holdings } = this.#parts;
    const leave = async ({ conversation, session }: Held) => {
      // With no other node, a kiosk's log might lie unerased for good.
      if (!session.row.sealed || (session.isKiosk && !host.store.isShared))
        return conversation.end('stopped');
      await Promise.race([this.#pauseIn(conversation), hurry]).catch(() => {});
      await conversation.release();
    };
    await holdings.settled();
    await Promise.all(holdings.all().map(leave));
    await holdings.emptied();
  }

  async #join(id: string): Promise<Held | undefined> {
    const { host, peers, holdings, sessions } = this.#parts;
    const deadline = host.clock.now() + LONGEST_WAIT;
    do {
      const session = await sessions.byId(id);
      if (!session) return undefined;
      const held = holdings.get(id);
      if (held && !held.conversation.isOver && session.row.node === peers.id) return held;
      if (held) await held.conversation.release().then(() => holdings.gone(id));
      else if (this.#mayTake(session)) {
        this.#arriving++;
        const taken = await this.#take(session).finally(() => this.#arriving--);
        if (taken && !taken.conversation.isOver) return taken;
      } else break;
    } while (host.clock.now() < deadline);
    throw new CompereError('refused', 'This node cannot take the conversation just now.');
  }

  #mayTake({ row, info }: Session): boolean {
    const { host, peers, holdings } = this.#parts;
    const age = host.clock.now() - Date.parse(info.start_time);
    const mayMove = row.sealed !== null && row.moves < MOVES.burst + age / MOVES.interval;
    return mayMove && holdings.size + this.#arriving < peers.capacity;
  }

  /** A call may be running while the person is waited for: an app's, or one beside a question. */
  async #pauseIn(conversation: Conversation): Promise<void> {
    const { host, signal } = this.#parts;
    while ((await conversation.waiting()) !== 'ended' && conversation.isCalling) {
      await sleep(host.clock, ASK_AGAIN, signal);
    }
  }

  /** Undefined if it must be looked at again. */
  async #take({ id, row: { node } }: Session): Promise<Held | undefined> {
    const { host, peers, holdings, sessions, agentOf, signal } = this.#parts;
    const isBusy = node && node !== peers.id && (await peers.ask(node, ANSWER, 'release', id)) === false;
    if (isBusy) return void (await sleep(host.clock, ASK_AGAIN, signal).catch(() => {}));
    const session = await sessions.byId(id);
    // A third node that has taken it meanwhile must be asked too.
    const isFree = session && (session.row.node === null || session.row.node === node);
    const kept = isFree && (await sessions.keptOf(session));
    const lease =
      kept && (await host.store.sessions.take(session.row, session.role, peers.id, host.clock.now()));
    if (!lease) return undefined;
    try {
      const held = await holdings.wake(session, lease, await agentOf(kept.recipe));
      void held.conversation.warmUp();
      return held;
    } catch (error) {
      if (!(error instanceof CompereError && ['usage', 'missing'].includes(error.code))) throw error;
      host.warn(`A session of ${session.row.agent} cannot go on. ${explain(error)}`);
      await holdings.finish(session, lease, 'failed');
    }
  }
}
