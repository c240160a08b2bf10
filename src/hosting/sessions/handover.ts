import type { Host } from '../../app/host.ts';
import { type Ms, sleep } from '../../base/clock.ts';
import { CompereError, explain } from '../../base/errors.ts';
import type { Agent } from '../../config/agent.ts';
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
    const { host, peers, holdings, sessions, signal } = this.#parts;
    return holdings.inTurn(id, async () => {
      const deadline = host.clock.now() + LONGEST_WAIT;
      do {
        const session = await sessions.byId(id);
        if (!session) return undefined;
        const held = holdings.get(id);
        if (held && !held.conversation.isOver && session.row.node === peers.id) return held;
        if (held) await held.conversation.release().then(() => holdings.gone(id));
        else if (!session.row.sealed || holdings.size >= peers.capacity) break;
        else if (await this.#persuadeHolder(session)) {
          const taken = await this.#take(id);
          if (taken) return taken;
        } else await sleep(host.clock, ASK_AGAIN, signal);
      } while (host.clock.now() < deadline);
      throw new CompereError('refused', 'This node cannot take the conversation just now.');
    });
  }

  /** Lets go of each session at its next pause, and of all that are left when `hurry` resolves. */
  async drain(hurry: Promise<unknown>): Promise<void> {
    const { host, holdings } = this.#parts;
    const leave = async ({ conversation, session }: Held) => {
      // With no other node, a kiosk's log might lie unerased for good.
      if (!session.row.sealed || (session.isKiosk && !host.store.isShared))
        return conversation.end('stopped');
      await Promise.race([conversation.waiting(), hurry]);
      await conversation.release();
    };
    await holdings.settled();
    await Promise.all(holdings.all().map(leave));
    await holdings.emptied();
  }

  async #persuadeHolder({ id, row: { node } }: Session): Promise<boolean> {
    const { peers } = this.#parts;
    if (!node || !(await peers.others()).some((other) => other.id === node)) return true;
    return (await peers.ask(node, ANSWER, 'release', id)) ?? true;
  }

  async #take(id: string): Promise<Held | undefined> {
    const { host, peers, holdings, sessions, agentOf } = this.#parts;
    const session = await sessions.byId(id);
    const kept = session && (await sessions.keptOf(session));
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
