import { Allowance } from '../base/allowance.ts';
import { explain } from '../base/errors.ts';
import type { Agent } from '../config/agent.ts';
import { personalise } from '../config/personalise.ts';
import type { Client } from '../conversation/client-slot.ts';
import type { ClientPlace, Connection } from '../conversation/connection.ts';
import type { Conversation } from '../conversation/conversation.ts';
import type { Fact } from '../history/facts.ts';
import type { PersonAction } from '../protocol/api/conversations.ts';
import type { AppRequest } from '../protocol/apps.ts';
import { MICROPHONE_RATE } from '../protocol/audio.ts';
import { type PersonChange, personAfter } from '../protocol/events.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Lease } from '../store/conversations.ts';
import { recall } from './analysis/recall.ts';
import type { Session } from './session.ts';
import { type SessionSpec, sitesFor } from './spec.ts';
import { UsageMeter } from './usage-meter.ts';
import { personEvent } from './webhooks/events.ts';

/** Samples. A line that has stalled delivers some seconds at once. */
const SOUND = { interval: 1000 / (1.1 * MICROPHONE_RATE), burst: 15 * MICROPHONE_RATE };
/** Frames of any kind, and kilobytes in them. A page that is listening and playing sends about 80 a second. */
const TRAFFIC = { interval: 4, burst: 2500 };

/** A stored session, with its spec unsealed and its agent found, and the right to write its log. */
export interface LeasedSession extends Pick<SessionSpec, 'visitor'> {
  session: Session;
  agent: Agent;
  lease: Lease;
}

interface Owner {
  runtime: Runtime;
  node: string;
  onFact(fact: Fact): void;
}

/** A session on the node that has its lease. It knows whether the visitor is there, and holds them to their limits. */
export class LiveSession {
  readonly conversation: Conversation;
  readonly session: Session;
  readonly #visitor: SessionSpec['visitor'];
  readonly #owner: Owner;
  readonly #meter: UsageMeter | undefined;
  /** These outlast a connection, so that reconnecting gains nothing. */
  readonly #sound: Allowance;
  readonly #traffic: Allowance;
  readonly #clients = new Set<Client>();
  #sites: readonly string[];
  #rowStored: Promise<void> = Promise.resolve();

  /** Every session is opened here, whether it is new, has moved from another node, or has outlasted a crash. */
  static async open(leased: LeasedSession, owner: Owner): Promise<LiveSession> {
    const { session, visitor, agent, lease } = leased;
    const { runtime } = owner;
    const meter = session.account && new UsageMeter(runtime, session.account, agent.caps);
    await meter?.store();
    const spec = { role: session.role, channel: session.channel, visitor };
    const visitorId = agent.memory && session.isRemembered && visitor?.id;
    const recalled = visitorId ? await recall(runtime.store, agent.name, visitorId, session.id) : undefined;
    let live: LiveSession | undefined;
    const onFact = (fact: Fact) => {
      if (fact.type === 'person_changed' && live) live.#notePerson(fact.change);
      owner.onFact(fact);
    };
    const conversation = await runtime.converse(agent, spec, {
      lease,
      resumes: true,
      meter,
      onFact,
      recalled,
    });
    void meter?.spent.then(() => conversation.end('limit'));
    return (live = new LiveSession(leased, owner, conversation, meter));
  }

  private constructor(
    { session, visitor }: LeasedSession,
    owner: Owner,
    conversation: Conversation,
    meter: UsageMeter | undefined,
  ) {
    this.conversation = conversation;
    this.session = session;
    this.#visitor = visitor;
    this.#sites = session.sites;
    this.#owner = owner;
    this.#meter = meter;
    this.#traffic = new Allowance(owner.runtime.clock, TRAFFIC);
    this.#sound = new Allowance(owner.runtime.clock, SOUND);
  }

  get isAttended(): boolean {
    return this.#clients.size > 0;
  }

  /** False if the visitor is sending more than any page would. */
  takeFrame(bytes: number): boolean {
    return this.session.role === 'operator' || this.#traffic.take(1 + bytes / 1024);
  }

  connect(client: Client, place: ClientPlace): Pick<Connection, 'command' | 'deliver' | 'hear' | 'leave'> {
    const connection = this.conversation.connect(client, place);
    this.#clients.add(client);
    this.#notePresence();
    return {
      command: (command) => connection.command(command),
      deliver: (command, receipt) => connection.deliver(command, receipt),
      hear: (samples) => {
        if (this.session.role === 'operator' || this.#sound.take(samples.length)) connection.hear(samples);
      },
      leave: () => {
        connection.leave();
        this.#clients.delete(client);
        this.#notePresence();
      },
    };
  }

  /** An app asks over HTTP, and could otherwise call tools all day while no minutes ran. */
  answerApp(request: AppRequest, signal: AbortSignal): Promise<object> {
    if (!this.conversation.isOver) this.#meter?.startTiming();
    return this.conversation.tools.apps.answer(request, signal);
  }

  /** Resolves once any node would see it. */
  async actAsPerson(action: PersonAction): Promise<void> {
    await this.conversation.handover.act(action);
    await this.#rowStored;
  }

  /** Takes on a later revision of its agent. */
  async follow(agent: Agent): Promise<void> {
    if ((agent.revision ?? 0) <= (this.conversation.agent.revision ?? 0)) return;
    this.conversation.follow(personalise(agent, this.#visitor));
    const sites = sitesFor(agent, this.session.role);
    // A client's site is checked as it connects, so one that may have lost its right must connect again.
    if (this.#sites.some((site) => !sites.includes(site)))
      for (const client of this.#clients) client.close('moved');
    this.#sites = sites;
    if (this.#meter) this.#meter.caps = agent.caps;
    await this.#meter?.store();
  }

  /** Resolves once all that it had to record is stored. */
  async flush(): Promise<void> {
    this.#meter?.stopTiming();
    await Promise.all([this.#meter?.store(), this.#rowStored]);
  }

  #notePresence(): void {
    const { runtime, node } = this.#owner;
    if (this.#meter) this.#meter.isAttended = this.isAttended;
    if (!this.isAttended) this.#meter?.stopTiming();
    if (this.conversation.isOver) return;
    const aloneSince = this.isAttended ? null : runtime.clock.now();
    this.#changeRow(() => runtime.store.sessions.setAlone(this.session.id, node, aloneSince));
  }

  #notePerson(change: PersonChange): void {
    const { runtime, node } = this.#owner;
    const event = change === 'requested' ? personEvent(this.session, runtime.clock.now()) : undefined;
    this.#changeRow(() =>
      runtime.store.sessions.setPerson(this.session.id, node, personAfter(change) ?? null, event),
    );
  }

  #changeRow(change: () => Promise<void>): void {
    this.#rowStored = this.#rowStored.then(change).catch((error) => this.#owner.runtime.warn(explain(error)));
  }
}
