import { EventEmitter } from 'node:events';
import type { Host } from '../../app/host.ts';
import { CompereError, explain } from '../../base/errors.ts';
import type { Agent } from '../../config/agent.ts';
import type { Ending } from '../../conversation/conversation.ts';
import { closeLog } from '../../history/closing.ts';
import type { Fact } from '../../history/facts.ts';
import type { EndReason } from '../../protocol/events.ts';
import type { Lease } from '../../store/conversations.ts';
import { Held } from './held.ts';
import { newsOf } from './news.ts';
import type { Session } from './session.ts';

/** For logs and metrics. */
interface Events {
  opened: [Session];
  refused: [limit: string];
  fact: [Session, Fact];
  closed: [Session, Ending];
}

/** The sessions whose leases this node has. */
export class Holdings {
  readonly events = new EventEmitter<Events>();
  readonly #host: Host;
  readonly #node: string;
  readonly #held = new Map<string, { held: Held; gone: Promise<void> }>();
  /** For each session, the last of the changes that wait their turn. */
  readonly #queues = new Map<string, Promise<unknown>>();

  constructor(host: Host, node: string) {
    this.#host = host;
    this.#node = node;
  }

  get size(): number {
    return this.#held.size;
  }

  get(id: string): Held | undefined {
    return this.#held.get(id)?.held;
  }

  all(): Held[] {
    return [...this.#held.values()].map(({ held }) => held);
  }

  /** Resolves once the session is no longer here, and its row says so. */
  async gone(id: string): Promise<void> {
    await this.#held.get(id)?.gone;
  }

  /** Resolves when the changes that are under way are done. */
  async settled(): Promise<void> {
    await Promise.all(this.#queues.values());
  }

  /** Resolves when none is here or on its way. */
  async emptied(): Promise<void> {
    while (this.#held.size + this.#queues.size > 0) {
      await Promise.all([...this.#queues.values(), ...[...this.#held.values()].map(({ gone }) => gone)]);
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

  async wake(session: Session, lease: Lease, agent: Agent): Promise<Held> {
    const onFact = (fact: Fact) => void this.events.emit('fact', session, fact);
    const held = await Held.wake({ host: this.#host, node: this.#node, session, agent, lease, onFact });
    const gone = held.conversation.ended
      .then((ending) => held.letGo().then(() => this.#part(session, ending)))
      // The sweep parks a row that is left behind.
      .catch((error) => this.#host.warn(explain(error)))
      .finally(() => this.#held.delete(session.id));
    this.#held.set(session.id, { held, gone });
    return held;
  }

  /** Ends a session without waking it. */
  async finish(session: Session, lease: Lease, reason: EndReason): Promise<void> {
    if (session.isKiosk) return this.#part(session, reason);
    const { store, clock, warn } = this.#host;
    const ending = await closeLog({ store: store.conversations, lease, clock }, reason).catch((error) => {
      if (error instanceof CompereError && error.retryable) throw error;
      // A damaged log must not keep its session open for good.
      warn(`The log of ${session.id} could not be closed. ${explain(error)}`);
      return reason;
    });
    await this.#part(session, ending);
  }

  async #part(session: Session, ending: Ending): Promise<void> {
    const { store, clock } = this.#host;
    if (ending === 'moved') await store.sessions.park(session.id, this.#node, clock.now());
    else {
      const news = newsOf(session, clock.now(), ending);
      await store.sessions.close(session.id, this.#node, news, session.isKiosk);
      if (session.isKiosk) await store.scrub();
    }
    this.events.emit('closed', session, ending);
  }
}
