import type { AgentRegistry } from '../agents/registry.ts';
import { type Ms, sleep } from '../base/clock.ts';
import { CompereError, explain } from '../base/errors.ts';
import type { Conversation } from '../conversation/conversation.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { LiveSession } from '../sessions/live-session.ts';
import type { LiveSessions } from '../sessions/live-sessions.ts';
import { type Session, unseal } from '../sessions/session.ts';
import type { SessionDirectory } from './directory.ts';
import type { Peers } from './peers.ts';

const ASK_AGAIN: Ms = 250;
/** Less than a client waits. It then tries again, perhaps at the holder itself. */
const LONGEST_WAIT: Ms = 8000;
/** Each move reads the whole log, starts the session's servers and renews its allowances. */
const MOVES = { burst: 20, interval: 10_000 };

export interface MoveParts {
  runtime: Runtime;
  peers: Peers;
  live: LiveSessions;
  sessions: SessionDirectory;
  agents: AgentRegistry;
  signal: AbortSignal;
}

/** Moves a session to the node that its visitor has reached, and away from one that is stopping. */
export class SessionMoves {
  readonly #parts: MoveParts;
  /** Sockets that arrive together share one join. Otherwise each would queue a move, and hold up an order to stop. */
  readonly #joins = new Map<string, Promise<LiveSession | undefined>>();
  /** Sessions that are on their way here, for which a place is kept. */
  #arriving = 0;

  constructor(parts: MoveParts) {
    this.#parts = parts;
    parts.peers.serve({
      async release(id) {
        const conversation = parts.live.get(id)?.conversation;
        if (conversation?.isCalling) return false;
        await conversation?.release();
        return true;
      },
    });
  }

  /** Undefined if the session has ended. It throws if the client should try again. */
  join(id: string): Promise<LiveSession | undefined> {
    const join =
      this.#joins.get(id) ??
      this.#parts.live.inTurn(id, () => this.#join(id)).finally(() => this.#joins.delete(id));
    this.#joins.set(id, join);
    return join;
  }

  /** Lets go of each session at its next pause, and of all that are left when `hurry` resolves. */
  async drain(hurry: Promise<unknown>): Promise<void> {
    const { runtime, live } = this.#parts;
    const leave = async ({ conversation, session }: LiveSession) => {
      // With no other node, a kiosk's log might lie unerased for good.
      if (session.retention === 'erase' && !runtime.store.isShared) return conversation.end('stopped');
      await Promise.race([this.#pauseIn(conversation), hurry]).catch(() => {});
      await conversation.release();
    };
    await live.settled();
    await Promise.all(live.all().map(leave));
    await live.emptied();
  }

  async #join(id: string): Promise<LiveSession | undefined> {
    const { runtime, peers, live, sessions } = this.#parts;
    const deadline = runtime.clock.now() + LONGEST_WAIT;
    do {
      const session = await sessions.byId(id);
      if (!session) return undefined;
      const here = live.get(id);
      if (here && !here.conversation.isOver && session.row.node === peers.id) return here;
      if (here) await here.conversation.release().then(() => live.gone(id));
      else if (this.#mayTake(session)) {
        this.#arriving++;
        const taken = await this.#take(session).finally(() => this.#arriving--);
        if (taken && !taken.conversation.isOver) return taken;
      } else break;
    } while (runtime.clock.now() < deadline);
    throw new CompereError('refused', 'This node cannot take the conversation just now.');
  }

  #mayTake({ row, info }: Session): boolean {
    const { runtime, peers, live } = this.#parts;
    const age = Math.max(0, runtime.clock.now() - Date.parse(info.start_time));
    const mayMove = row.moves < MOVES.burst + age / MOVES.interval;
    return mayMove && live.size + this.#arriving < peers.capacity;
  }

  /** A call may be running while the person is waited for: an app's, or one beside a question. */
  async #pauseIn(conversation: Conversation): Promise<void> {
    const { runtime, signal } = this.#parts;
    while ((await conversation.waiting()) !== 'ended' && conversation.isCalling) {
      await sleep(runtime.clock, ASK_AGAIN, signal);
    }
  }

  /** Undefined if it must be looked at again. */
  async #take({ id, row: { node } }: Session): Promise<LiveSession | undefined> {
    const { runtime, peers, live, sessions, agents, signal } = this.#parts;
    // A node that does not answer in time is taken to have died.
    const isBusy =
      node && node !== peers.id && (await peers.ask(node, peers.answerTime, 'release', id)) === false;
    if (isBusy) return void (await sleep(runtime.clock, ASK_AGAIN, signal).catch(() => {}));
    const session = await sessions.byId(id);
    // A third node that has taken it meanwhile must be asked too.
    const isFree = session && (session.row.node === null || session.row.node === node);
    if (!isFree) return undefined;
    const { source, visitor } = await unseal(session, runtime.vault);
    const lease = await runtime.store.sessions.take(session.row, session.role, peers.id, runtime.clock.now());
    if (!lease) return undefined;
    try {
      const here = await live.open({ session, visitor, lease, agent: await agents.resolve(source) });
      void here.conversation.warmUp();
      return here;
    } catch (error) {
      if (!(error instanceof CompereError && ['usage', 'missing'].includes(error.code))) throw error;
      runtime.warn(`A session of ${session.row.agent} cannot go on. ${explain(error)}`);
      await live.finish(session, lease, 'failed');
    }
  }
}
