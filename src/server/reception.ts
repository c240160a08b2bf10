import type { Host } from '../app/host.ts';
import type { Ms } from '../base/clock.ts';
import { CompereError, explain } from '../base/errors.ts';
import type { Agent } from '../config/agent.ts';
import type { Session, Sessions } from './sessions.ts';

const ARRIVAL: Ms = 30_000;
const ABSENCE: Ms = 300_000;
/** A visitor who has been gone this long is not reloading, and gives way to one who would be refused. */
const GONE: Ms = 15_000;
const KIOSK_IDLE_MINUTES = 2;

/** Live visitors' sessions of one agent. */
export interface Limits {
  maxVisitors?: number;
  maxVisitorsPerAddress?: number;
}

/** A seat is taken before its session has started, so that a burst cannot pass a limit. */
interface Seat {
  agent: Agent;
  address: string;
  session?: Session;
}

/** The published agents, and who may start a conversation with one. */
export class Reception {
  readonly #host: Host;
  readonly #sessions: Sessions;
  readonly #limits: Limits;
  readonly #agents = new Map<string, Agent>();
  readonly #seats = new Set<Seat>();
  readonly #releases: (() => void)[] = [];

  constructor(host: Host, sessions: Sessions, limits: Limits) {
    this.#host = host;
    this.#sessions = sessions;
    this.#limits = limits;
  }

  /** Loads the agent's models and starts its servers now, so that no later visitor waits for them. */
  async publish(agent: Agent): Promise<void> {
    this.#agents.set(agent.name, agent);
    this.#releases.push(...agent.servers.map((entry) => this.#host.pool.keepWarm(entry)));
    const rehearsal = await this.#host.converse(agent, { role: 'visitor', speech: true });
    await rehearsal.warmUp();
    await rehearsal.end('stopped');
    await this.#host.store.conversations.erase(rehearsal.id);
  }

  find(name: string): Agent | undefined {
    return this.#agents.get(name);
  }

  /** Every site that some agent lists. */
  sites(): string[] {
    return [...this.#agents.values()].flatMap(({ origins = [] }) => origins);
  }

  /** Returns the new session's token. Past a limit it throws `refused`, in words meant for the visitor. */
  async admit(agent: Agent, address: string, { kiosk }: { kiosk: boolean }): Promise<string> {
    const { maxVisitors = 20, maxVisitorsPerAddress = 5 } = this.#limits;
    this.#makeRoom(
      (seat) => seat.agent === agent && seat.address === address,
      maxVisitorsPerAddress,
      'Several conversations are open from your network already. Please close one, or try again in a minute.',
    );
    this.#makeRoom(
      (seat) => seat.agent === agent,
      maxVisitors,
      'Sorry, it is very busy here just now. Please try again in a minute.',
    );

    const seat: Seat = { agent, address };
    this.#seats.add(seat);
    const idleMinutes = Math.min(agent.idleMinutes ?? KIOSK_IDLE_MINUTES, KIOSK_IDLE_MINUTES);
    const patience = { arrival: ARRIVAL, absence: kiosk ? ARRIVAL : ABSENCE };
    const { token, session } = await this.#sessions
      .open(kiosk ? { ...agent, idleMinutes } : agent, 'visitor', { patience, forget: kiosk })
      .catch((cause) => {
        this.#seats.delete(seat);
        throw new CompereError('failed', `A visitor of ${agent.name} got no session. ${explain(cause)}`, {
          cause,
        });
      });
    seat.session = session;
    void session.conversation.ended.then(() => this.#seats.delete(seat));
    // The greeting needs none of this, so the visitor does not wait for it.
    void session.conversation.warmUp();
    return token;
  }

  close(): void {
    this.#agents.clear();
    for (const release of this.#releases) release();
  }

  #makeRoom(counts: (seat: Seat) => boolean, limit: number, apology: string): void {
    const seats = [...this.#seats].filter(counts);
    if (seats.length < limit) return;
    const absence = ({ session }: Seat) => session?.presence.absentFor ?? 0;
    const [emptiest] = seats.sort((one, other) => absence(other) - absence(one));
    if (!emptiest || absence(emptiest) < GONE) throw new CompereError('refused', apology);
    this.#seats.delete(emptiest);
    void emptiest.session?.conversation.end('left');
  }
}
