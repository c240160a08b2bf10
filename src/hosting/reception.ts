import type { Host } from '../app/host.ts';
import type { Ms } from '../base/clock.ts';
import { CompereError } from '../base/errors.ts';
import type { Agent } from '../config/agent.ts';
import type { Admission, Crowd } from '../store/sessions.ts';
import { NOTHING, untilTomorrow } from '../store/usage.ts';
import type { Peers } from './peers.ts';
import type { Holdings } from './sessions/holdings.ts';
import type { Recipe } from './sessions/session.ts';
import type { Opening, Sessions } from './sessions/sessions.ts';
import { overCap } from './sessions/tab.ts';
import { UnderWay } from './under-way.ts';

const ARRIVAL: Ms = 30_000;
const ABSENCE: Ms = 300_000;
/** A visitor who has been gone this long is not reloading, and gives way to one who would be refused. */
const GONE: Ms = 15_000;
/** A newcomer is let in only if there is something left to do. */
const A_LITTLE = { sessions: 1, minutes: 1e-6, turns: 1, tokens: 1 };

const APOLOGIES = {
  address:
    'Several conversations are open from your network already. Please close one, or try again in a minute.',
  agent: 'Sorry, it is very busy here just now. Please try again in a minute.',
  node: 'Sorry, it is very busy here just now. Please try again in a minute.',
  daily_address: "Sorry, your network has reached today's limit. Please try again tomorrow.",
  daily_agent: "Sorry, today's limit has been reached. Please try again tomorrow.",
};

/** Live sessions that visitors started, of one agent, on all nodes. */
export interface Limits {
  maxVisitors?: number;
  maxVisitorsPerAddress?: number;
}

/** A way in for the public: a published profile, or a share link with its hash. */
export interface Door {
  agent: Agent;
  link?: string;
}

/** Its message is meant for the visitor. */
export class NoRoom extends CompereError {
  readonly limit: keyof typeof APOLOGIES;
  readonly retryIn: Ms;

  constructor(limit: NoRoom['limit'], retryIn: Ms = 60_000) {
    super('refused', APOLOGIES[limit]);
    this.limit = limit;
    this.retryIn = retryIn;
  }
}

interface Parts {
  host: Host;
  peers: Peers;
  holdings: Holdings;
  sessions: Sessions;
}

/** Starts visitors' sessions, within the limits. Past one it throws `NoRoom`. */
export class Reception {
  readonly #parts: Parts;
  readonly #limits: Limits;
  readonly #knocking = new UnderWay();

  constructor(parts: Parts, limits: Limits) {
    this.#parts = parts;
    this.#limits = limits;
  }

  /** One that a visitor asks for. */
  async admit({ agent, link }: Door, client: string, isKiosk: boolean) {
    const { maxVisitors = 20, maxVisitorsPerAddress = 5 } = this.#limits;
    const address = await this.#parts.host.vault.digest(client);
    const patience = { arrival: ARRIVAL, absence: isKiosk ? ARRIVAL : ABSENCE };
    // Newcomers are let in one at a time, so one address must not fill the queue.
    const who = `${agent.name} ${address}`;
    if (this.#knocking.count(who) >= maxVisitorsPerAddress) this.#refuse(new NoRoom('address'));
    const opening = this.#open({ agent, recipe: { agent: agent.name }, address, link, isKiosk, patience }, [
      ['address', { agent: agent.name, address }, maxVisitorsPerAddress],
      ['agent', { agent: agent.name }, maxVisitors],
    ]);
    return this.#knocking.during(who, opening);
  }

  /** One that the operator's program asks for. It counts as an address of its own. */
  invite(agent: Agent, recipe: Recipe) {
    const wait = agent.idleMinutes === null ? undefined : agent.idleMinutes * 60_000;
    const patience = wait === undefined ? undefined : { arrival: wait, absence: wait };
    return this.#open({ agent, recipe, patience, fromApi: true }, []);
  }

  async #open(opening: Omit<Opening, 'role'>, crowds: [NoRoom['limit'], Crowd, most: number][]) {
    const { host, peers, holdings, sessions } = this.#parts;
    const { agent, address } = opening;
    const others = host.store.isShared ? await peers.others() : [];
    const capacity = others.reduce((sum, other) => sum + other.capacity, peers.capacity);

    const admit =
      (id: string): Admission =>
      async (seats, trx) => {
        const now = host.clock.now();
        for (const [limit, crowd, most] of [...crowds, ['node', {}, capacity] as const]) {
          const isFull = (await seats.taken(crowd)) >= most;
          if (isFull && !(await seats.free(crowd, now - GONE))) this.#refuse(new NoRoom(limit));
        }
        const account = { agent: agent.name, address: address ?? id };
        const totals = await host.store.usage.add(account, now, NOTHING, trx);
        const whose = overCap(agent.caps, totals, A_LITTLE);
        if (whose) this.#refuse(new NoRoom(`daily_${whose}`, untilTomorrow(now)));
        await host.store.usage.add(account, now, { ...NOTHING, sessions: 1 }, trx);
      };

    const opened = await sessions.open({ ...opening, role: 'visitor', admit });
    // The greeting needs none of this, so the visitor does not wait for it.
    void holdings.get(opened.session.id)?.conversation.warmUp();
    return opened;
  }

  #refuse(refusal: NoRoom): never {
    this.#parts.holdings.events.emit('refused', refusal.limit);
    throw refusal;
  }
}
