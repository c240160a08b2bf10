import type { Host } from '../../app/host.ts';
import { Allowance } from '../../base/allowance.ts';
import { explain } from '../../base/errors.ts';
import type { Agent } from '../../config/agent.ts';
import type { Client } from '../../conversation/audience.ts';
import type { Connection, Conversation } from '../../conversation/conversation.ts';
import type { Fact } from '../../history/facts.ts';
import type { AppRequest } from '../../protocol/apps.ts';
import { MICROPHONE_RATE } from '../../protocol/audio.ts';
import { type Command, hasWords } from '../../protocol/commands.ts';
import type { Lease } from '../../store/conversations.ts';
import { chargeFor, metered } from './metered.ts';
import type { Session } from './session.ts';
import { Tab } from './tab.ts';

const KIOSK_IDLE_MINUTES = 2;
/** Samples. A line that has stalled delivers some seconds at once. */
const SOUND = { interval: 1000 / (1.1 * MICROPHONE_RATE), burst: 15 * MICROPHONE_RATE };
/** Frames of any kind, and kilobytes in them. A page that is listening and playing sends about 80 a second. */
const TRAFFIC = { interval: 4, burst: 2500 };

export interface Holding {
  host: Host;
  node: string;
  session: Session;
  agent: Agent;
  lease: Lease;
  onFact(fact: Fact): void;
}

/** A session on the node that has its lease. It knows whether the visitor is there, and holds them to their caps. */
export class Held {
  readonly conversation: Conversation;
  readonly session: Session;
  readonly #holding: Holding;
  readonly #tab: Tab | undefined;
  /** These outlast a connection, so that reconnecting gains nothing. */
  readonly #sound: Allowance;
  readonly #traffic: Allowance;
  #clients = 0;
  #noted: Promise<void> = Promise.resolve();

  static async wake(holding: Holding): Promise<Held> {
    const { host, session, agent, lease, onFact } = holding;
    const { row, role, isKiosk } = session;
    const isMovable = row.sealed !== null;
    const visitor = {
      account: { agent: row.agent, address: row.address ?? row.id },
      caps: agent.caps,
      // The tab is consulted only once there is a conversation.
      isPresent: () => held.isAttended,
      soundHandled: () => held.conversation.soundHandled,
      onSpent: () => queueMicrotask(() => void held.conversation.end('limit')),
    };
    const tab = isMovable ? new Tab(host, visitor) : undefined;
    const idleMinutes = isKiosk
      ? Math.min(agent.idleMinutes ?? KIOSK_IDLE_MINUTES, KIOSK_IDLE_MINUTES)
      : agent.idleMinutes;

    await tab?.settle();
    const conversation = await host.converse(
      { ...agent, idleMinutes },
      {
        role,
        lease,
        isMovable,
        speech: true,
        aroundModel: tab && ((model) => metered(model, tab)),
        onFact(fact) {
          if (tab) chargeFor(fact, tab);
          onFact(fact);
        },
      },
    );
    const held: Held = new Held(holding, conversation, tab);
    return held;
  }

  private constructor(holding: Holding, conversation: Conversation, tab: Tab | undefined) {
    this.conversation = conversation;
    this.session = holding.session;
    this.#traffic = new Allowance(holding.host.clock, TRAFFIC);
    this.#sound = new Allowance(holding.host.clock, SOUND);
    this.#holding = holding;
    this.#tab = tab;
  }

  get isAttended(): boolean {
    return this.#clients > 0;
  }

  /** False if the visitor is sending more than any page would. */
  takeFrame(bytes: number): boolean {
    return this.session.role === 'operator' || this.#traffic.take(1 + bytes / 1024);
  }

  connect(client: Client, after: number): Connection {
    const tab = this.#tab;
    const allows = (command: Command) => !tab || !hasWords(command) || tab.takeTurn();
    const connection = this.conversation.connect(client, after, allows);
    this.#countClients(1);
    return {
      ...connection,
      hear: (samples) => {
        tab?.startTiming();
        if (this.session.role === 'operator' || this.#sound.take(samples.length)) connection.hear(samples);
      },
      leave: () => {
        connection.leave();
        this.#countClients(-1);
      },
    };
  }

  /** An app asks over HTTP, and could otherwise call tools all day while no minutes ran. */
  answerApp(request: AppRequest, signal: AbortSignal): Promise<object> {
    if (!this.conversation.isOver) this.#tab?.startTiming();
    return this.conversation.tools.apps.answer(request, signal);
  }

  /** Resolves once all that it had to record is stored. */
  async letGo(): Promise<void> {
    this.#tab?.stopTiming();
    await Promise.all([this.#tab?.settle(), this.#noted]);
  }

  #countClients(change: number): void {
    const { host, node, session } = this.#holding;
    this.#clients += change;
    if (!this.isAttended) this.#tab?.stopTiming();
    if (this.conversation.isOver) return;
    const aloneSince = this.isAttended ? null : host.clock.now();
    this.#noted = this.#noted
      .then(() => host.store.sessions.setAlone(session.id, node, aloneSince))
      .catch((error) => host.warn(explain(error)));
  }
}
