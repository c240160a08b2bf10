import type { Ms } from '../base/clock.ts';
import { CompereError } from '../base/errors.ts';
import { PendingCounts } from '../base/pending-counts.ts';
import type { Caps } from '../config/agent.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { AdmissionCheck, Crowd } from '../store/sessions.ts';
import { type Account, NOTHING, untilTomorrow } from '../store/usage.ts';
import type { SessionSpec } from './spec.ts';
import { overCap } from './usage-meter.ts';

/** A visitor who has been gone this long is not reloading, and gives way to one who would be refused. */
const GONE: Ms = 15_000;
/** So does one who is there, but has not said a word for this long, or nothing more for this long. */
const NEVER_SPOKE: Ms = 30_000;
const SILENT: Ms = 120_000;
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
export interface VisitorLimits {
  maxVisitors?: number;
  maxVisitorsPerAddress?: number;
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

/** Decides whether there is room for a new session. Past a limit it throws `NoRoom`. */
export class Admission {
  readonly #runtime: Runtime;
  readonly #limits: Required<VisitorLimits>;
  readonly #capacity: () => Promise<number>;
  readonly #waiting = new PendingCounts();

  /** `capacity` gives the most sessions that all the nodes together will take. */
  constructor(runtime: Runtime, limits: VisitorLimits, capacity: () => Promise<number>) {
    const { maxVisitors = 20, maxVisitorsPerAddress = 5 } = limits;
    this.#runtime = runtime;
    this.#limits = { maxVisitors, maxVisitorsPerAddress };
    this.#capacity = capacity;
  }

  /** `open` stores the session, and runs the check in the same transaction. */
  async admit<T>(
    spec: SessionSpec,
    caps: Caps | undefined,
    open: (check?: AdmissionCheck) => Promise<T>,
  ): Promise<T> {
    const { account } = spec;
    if (!account) return open();
    const isPublic = spec.startedBy === 'visitor';
    // Newcomers are let in one at a time, so one address must not fill the queue.
    const who = `${account.agent} ${account.address}`;
    if (isPublic && this.#waiting.count(who) >= this.#limits.maxVisitorsPerAddress)
      throw new NoRoom('address');
    const opening = this.#capacity().then((capacity) => open(this.#check(account, caps, isPublic, capacity)));
    return this.#waiting.during(who, opening);
  }

  #check(account: Account, caps: Caps | undefined, isPublic: boolean, capacity: number): AdmissionCheck {
    const { store, clock } = this.#runtime;
    const { maxVisitors, maxVisitorsPerAddress } = this.#limits;
    const crowds: [NoRoom['limit'], Crowd, most: number][] = [['node', {}, capacity]];
    if (isPublic)
      crowds.unshift(
        ['address', account, maxVisitorsPerAddress],
        ['agent', { agent: account.agent }, maxVisitors],
      );
    return async (places, trx) => {
      const now = clock.now();
      const since = { gone: now - GONE, neverSpoke: now - NEVER_SPOKE, silent: now - SILENT };
      for (const [limit, crowd, most] of crowds) {
        const isFull = (await places.taken(crowd)) >= most;
        if (isFull && !(await places.free(crowd, since))) throw new NoRoom(limit);
      }
      const whose = overCap(caps, await store.usage.add(account, now, NOTHING, trx), A_LITTLE);
      if (whose) throw new NoRoom(`daily_${whose}`, untilTomorrow(now));
      await store.usage.add(account, now, { ...NOTHING, sessions: 1 }, trx);
    };
  }
}
