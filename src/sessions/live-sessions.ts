import { EventEmitter } from 'node:events';
import { CompereError, explain } from '../base/errors.ts';
import type { Ending } from '../conversation/conversation.ts';
import { closeLog } from '../history/closing.ts';
import type { Fact } from '../history/facts.ts';
import type { EndReason } from '../protocol/events.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Lease } from '../store/conversations.ts';
import { type LeasedSession, LiveSession } from './live-session.ts';
import type { Session } from './session.ts';
import { sessionEvent } from './webhooks/events.ts';

/** For logs and metrics. */
interface Events {
  opened: [Session];
  refused: [limit: string];
  fact: [Session, Fact];
  closed: [Session, Ending];
}

/** The sessions whose leases this node has. */
export class LiveSessions {
  readonly events = new EventEmitter<Events>();
  readonly #runtime: Runtime;
  readonly #node: string;
  readonly #live = new Map<string, { live: LiveSession; gone: Promise<void> }>();
  /** For each session, the last of the changes that wait their turn. */
  readonly #queues = new Map<string, Promise<unknown>>();

  constructor(runtime: Runtime, node: string) {
    this.#runtime = runtime;
    this.#node = node;
  }

  get size(): number {
    return this.#live.size;
  }

  get(id: string): LiveSession | undefined {
    return this.#live.get(id)?.live;
  }

  all(): LiveSession[] {
    return [...this.#live.values()].map(({ live }) => live);
  }

  /** Resolves once the session is no longer here, and its row says so. */
  async gone(id: string): Promise<void> {
    await this.#live.get(id)?.gone;
  }

  /** Resolves when the changes that are under way are done. */
  async settled(): Promise<void> {
    await Promise.all(this.#queues.values());
  }

  /** Resolves when none is here or on its way. */
  async emptied(): Promise<void> {
    while (this.#live.size + this.#queues.size > 0) {
      await Promise.all([...this.#queues.values(), ...[...this.#live.values()].map(({ gone }) => gone)]);
    }
  }

  /** Changes of who holds a session happen one at a time. */
  inTurn<T>(id: string, change: () => Promise<T>): Promise<T> {
    const result = (this.#queues.get(id) ?? Promise.resolve()).then(change);
    const forget = () => void (this.#queues.get(id) === last && this.#queues.delete(id));
    const last = result.then(forget, forget);
    this.#queues.set(id, last);
    return result;
  }

  isChanging(id: string): boolean {
    return this.#queues.has(id);
  }

  async open(leased: LeasedSession): Promise<LiveSession> {
    const { session } = leased;
    const onFact = (fact: Fact) => void this.events.emit('fact', session, fact);
    const live = await LiveSession.open(leased, { runtime: this.#runtime, node: this.#node, onFact });
    const gone = live.conversation.ended
      .then((ending) => live.flush().then(() => this.#close(session, ending)))
      // The sweep parks a row that is left behind.
      .catch((error) => this.#runtime.warn(explain(error)))
      .finally(() => this.#live.delete(session.id));
    this.#live.set(session.id, { live, gone });
    return live;
  }

  /** Ends a session without opening its conversation. */
  async finish(session: Session, lease: Lease, reason: EndReason): Promise<void> {
    if (session.retention === 'erase') return this.#close(session, reason);
    const { store, clock, warn } = this.#runtime;
    const ending = await closeLog({ store: store.conversations, lease, clock }, reason).catch((error) => {
      if (error instanceof CompereError && error.retryable) throw error;
      // A damaged log must not keep its session open for good.
      warn(`The log of ${session.id} could not be closed. ${explain(error)}`);
      return reason;
    });
    await this.#close(session, ending);
  }

  async #close(session: Session, ending: Ending): Promise<void> {
    const { store, clock } = this.#runtime;
    if (ending === 'moved') await store.sessions.park(session.id, this.#node, clock.now());
    else {
      const event = sessionEvent(session, clock.now(), ending);
      await store.sessions.close(session.id, this.#node, event, session.retention === 'erase');
      if (session.retention === 'erase') await store.scrub();
    }
    this.events.emit('closed', session, ending);
  }
}
