import { randomUUID } from 'node:crypto';
import type { Host } from '../../app/host.ts';
import type { Ms } from '../../base/clock.ts';
import { CompereError } from '../../base/errors.ts';
import type { Agent } from '../../config/agent.ts';
import { checkSpeech } from '../../config/speech.ts';
import { findFace } from '../../faces/library.ts';
import type { AppRequest } from '../../protocol/apps.ts';
import type { EndReason, Role } from '../../protocol/events.ts';
import type { Admission, SessionRow } from '../../store/sessions.ts';
import type { Peers } from '../peers.ts';
import { hashOf, newToken } from '../tokens.ts';
import { UnderWay } from '../under-way.ts';
import type { Holdings } from './holdings.ts';
import { newsOf } from './news.ts';
import { describe, type Kept, type Recipe, type Session, sessionOf, type Terms } from './session.ts';

/** On SQLite, mail waits for a heartbeat each way. */
const ANSWER: Ms = 3000;
/** An app's call may wait for the person's approval. */
const APP_ANSWER: Ms = 600_000;
/** Of one session, passed on to its holder. Each is a row of mail. */
const MOST_APP_REQUESTS = 32;

export interface Opening
  extends Partial<Pick<SessionRow, 'address' | 'link'> & Omit<Terms, 'info' | 'sites'>> {
  agent: Agent;
  role: Role;
  recipe?: Recipe;
  /** How long it waits for its first client, and for one who has gone. Without this, only idleness ends it. */
  patience?: { arrival: Ms; absence: Ms };
  admit?: (id: string) => Admission;
}

/** The conversations that can be reached by a link, on whichever node they are. */
export class Sessions {
  readonly #host: Host;
  readonly #peers: Peers;
  readonly #holdings: Holdings;
  readonly #appRequests = new UnderWay();

  constructor(host: Host, peers: Peers, holdings: Holdings) {
    this.#host = host;
    this.#peers = peers;
    this.#holdings = holdings;
    peers.serve({
      stop: (id, reason) => this.#stopHere(id, reason),
      say: async (id, text) => this.#sayHere(id, text),
      answerApp: (id, request) => this.#answerAppHere(id, request, AbortSignal.timeout(APP_ANSWER)),
    });
  }

  async open(opening: Opening): Promise<{ token: string; session: Session }> {
    const { store, vault, clock } = this.#host;
    const { agent, role, recipe, patience, address = null, link = null } = opening;
    const { fromApi = false, isKiosk = false } = opening;
    checkSpeech(agent);
    const [id, token, now] = [randomUUID(), newToken(), clock.now()];
    const info = describe(id, agent, await findFace(store.folders, agent.avatar), role, now);
    const terms: Terms = { info, fromApi, isKiosk, sites: role === 'visitor' ? (agent.origins ?? []) : [] };
    const kept: Kept | undefined = recipe && { recipe, token: fromApi ? token : undefined };
    // Behind a load balancer, the node that gets the socket may as well be the first to wake it.
    const startsHere = !recipe || !store.isShared;
    const session = sessionOf({
      id,
      address,
      link,
      hash: hashOf(token),
      agent: agent.name,
      node: startsHere ? this.#peers.id : null,
      alone_since: now,
      leaves_at: patience ? now + patience.arrival : null,
      patience: patience?.absence ?? null,
      moves: 0,
      terms: JSON.stringify(terms),
      sealed: kept ? await vault.seal(`session ${id}`, kept) : null,
    });

    await this.#holdings.inTurn(id, async () => {
      if (startsHere && this.#peers.isRetiring) {
        throw new CompereError('unreachable', 'The server is stopping.', {
          remedy: 'Try again.',
          retryable: true,
        });
      }
      const lease = await store.sessions.open(session.row, role, newsOf(session, now), opening.admit?.(id));
      this.#holdings.events.emit('opened', session);
      if (!startsHere) return;
      await this.#holdings.wake(session, lease, agent).catch(async (error) => {
        await store.sessions.close(id, this.#peers.id, newsOf(session, clock.now(), 'failed'), true);
        throw error;
      });
    });
    return { token, session };
  }

  byToken(token: string): Promise<Session | undefined> {
    return this.#find('hash', hashOf(token));
  }

  byId(id: string): Promise<Session | undefined> {
    return this.#find('id', id);
  }

  async list(where: Partial<Pick<SessionRow, 'agent' | 'link'>> = {}): Promise<Session[]> {
    const rows = await this.#host.store.sessions.list(where);
    return rows
      .filter((row) => this.#isOpen(row))
      .map(sessionOf)
      .sort((one, other) => one.info.start_time.localeCompare(other.info.start_time));
  }

  async keptOf({ id, row }: Session): Promise<Kept | undefined> {
    return row.sealed ? this.#host.vault.unseal(`session ${id}`, row.sealed) : undefined;
  }

  /** Returns the ids that were running. */
  async stop(ids: readonly string[]): Promise<string[]> {
    const each = [...new Set(ids)].map(async (id) => ((await this.end(id, 'stopped')) ? [id] : []));
    return (await Promise.all(each)).flat();
  }

  /** False if it was not running, or if `condition` no longer holds when its turn comes. */
  end(id: string, reason: EndReason, condition = (_row: SessionRow) => true): Promise<boolean> {
    const { sessions } = this.#host.store;
    return this.#holdings.inTurn(id, async () => {
      for (let wasAsked = false; ; wasAsked = true) {
        const row = await sessions.find('id', id);
        if (!row || !condition(row)) return !row && wasAsked;
        if (await this.#stopHere(id, reason)) continue;
        const holder = row.node !== this.#peers.id && row.node;
        if (holder && (await this.#peers.ask(holder, ANSWER, 'stop', id, reason))) continue;
        const session = sessionOf(row);
        const lease = await sessions.take(row, session.role, this.#peers.id, this.#host.clock.now());
        if (lease) await this.#holdings.finish(session, lease, reason);
      }
    });
  }

  /** False if nobody is there to hear it. */
  async say({ id, row }: Session, text: string): Promise<boolean> {
    if (!row.node || row.node === this.#peers.id) return this.#sayHere(id, text);
    return (await this.#peers.ask(row.node, ANSWER, 'say', id, text)) ?? false;
  }

  async answerApp({ id, row }: Session, request: AppRequest, signal: AbortSignal): Promise<unknown> {
    if (!row.node || row.node === this.#peers.id) return this.#answerAppHere(id, request, signal);
    if (this.#appRequests.count(id) >= MOST_APP_REQUESTS) {
      throw new CompereError('refused', 'The app is asking too much at once. Try again in a moment.');
    }
    const asking = this.#peers.ask(row.node, APP_ANSWER, 'answerApp', id, request);
    const answer = await this.#appRequests.during(id, asking);
    if (answer === undefined) throw notConnected();
    return answer;
  }

  async #find(column: 'id' | 'hash', value: string): Promise<Session | undefined> {
    const row = await this.#host.store.sessions.find(column, value);
    return row && this.#isOpen(row) ? sessionOf(row) : undefined;
  }

  #isOpen({ id, leaves_at }: SessionRow): boolean {
    return leaves_at === null || leaves_at > this.#host.clock.now() || !!this.#holdings.get(id)?.isAttended;
  }

  async #stopHere(id: string, reason: EndReason): Promise<boolean> {
    const held = this.#holdings.get(id);
    await held?.conversation.end(reason);
    await this.#holdings.gone(id);
    return held !== undefined;
  }

  #sayHere(id: string, text: string): boolean {
    const held = this.#holdings.get(id);
    if (held?.isAttended) held.conversation.say(text);
    return held?.isAttended ?? false;
  }

  async #answerAppHere(id: string, request: AppRequest, signal: AbortSignal): Promise<unknown> {
    const held = this.#holdings.get(id);
    if (!held) throw notConnected();
    return held.answerApp(request, signal);
  }
}

function notConnected(): Error {
  return new CompereError('conflict', 'The conversation is not connected.');
}
