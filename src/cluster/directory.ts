import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { type Ms, sleep } from '../base/clock.ts';
import { CompereError } from '../base/errors.ts';
import { PendingCounts } from '../base/pending-counts.ts';
import { hashOf, newToken } from '../base/tokens.ts';
import type { Agent } from '../config/agent.ts';
import { personalise } from '../config/personalise.ts';
import { checkSpeech } from '../config/speech.ts';
import { findFace } from '../faces/library.ts';
import { endingOf } from '../history/closing.ts';
import type { PersonAction } from '../protocol/api/conversations.ts';
import type { AppRequest } from '../protocol/apps.ts';
import type { EndReason } from '../protocol/events.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { type Admission, NoRoom } from '../sessions/admission.ts';
import { analysisFor } from '../sessions/analysis/jobs.ts';
import type { LiveSessions } from '../sessions/live-sessions.ts';
import { describe, type Session, sessionOf, termsWith, toRow } from '../sessions/session.ts';
import { type SessionRequest, sitesFor, specFor } from '../sessions/spec.ts';
import { sessionEvent } from '../sessions/webhooks/events.ts';
import type { AdmissionCheck, SessionRow } from '../store/sessions.ts';
import { HEARTBEAT, type Peers } from './peers.ts';

/** The node that is asked to end a session first waits for its tools to close. */
const STOP_ANSWER: Ms = 4000;
/** An app's call may wait for the person's approval. */
const APP_ANSWER: Ms = 600_000;
/** Of one session, passed on to the node that runs it. Each is a row of mail. */
const MOST_APP_REQUESTS = 32;

interface Parts {
  runtime: Runtime;
  peers: Peers;
  live: LiveSessions;
  admission: Admission;
  /** Aborts when this node closes. */
  signal: AbortSignal;
}

/** Starts sessions, finds them, and passes requests on to whichever node runs each. */
export class SessionDirectory {
  readonly #runtime: Runtime;
  readonly #peers: Peers;
  readonly #live: LiveSessions;
  readonly #admission: Admission;
  readonly #closing: AbortSignal;
  readonly #appRequests = new PendingCounts();

  constructor({ runtime, peers, live, admission, signal }: Parts) {
    this.#closing = signal;
    this.#runtime = runtime;
    this.#peers = peers;
    this.#live = live;
    this.#admission = admission;
    peers.serve({
      stop: (id, reason) => this.#stopHere(id, reason),
      say: async (id, text) => this.#sayHere(id, text),
      actAsPerson: (id, action) => this.#actHere(id, action),
      answerApp: (id, request) => this.#answerAppHere(id, request, AbortSignal.timeout(APP_ANSWER)),
    });
  }

  /** `agent` is what the request's source gives at present. `warm` resolves when the first turn need wait for nothing. */
  async start(agent: Agent, request: SessionRequest) {
    const { store, vault, clock } = this.#runtime;
    checkSpeech(personalise(agent, request.visitor));
    const spec = await specFor(agent, request, vault);
    const { role, visitor, startedBy } = spec;
    const [id, token, now] = [randomUUID(), newToken(), clock.now()];
    const info = describe(id, agent, await findFace(store.folders, agent.avatar), role, now);
    // Behind a load balancer, the node that gets the socket may as well be the first to open it.
    const startsHere = !store.isShared || startedBy === 'library' || startedBy === 'command';
    const node = startsHere ? this.#peers.id : null;
    const session = sessionOf(
      await toRow(spec, { info, token, now, node, link: request.link ?? null }, vault),
    );

    const open = async (check?: AdmissionCheck) => {
      if (startsHere && this.#peers.isRetiring) {
        throw new CompereError('unreachable', 'The server is stopping.', {
          remedy: 'Try again.',
          retryable: true,
        });
      }
      const lease = await store.sessions.open(
        session.row,
        {
          role,
          visitor,
          face: info.avatar,
          isTrial: spec.isTrial,
          analysis: await analysisFor(id, agent, spec, this.#runtime),
        },
        sessionEvent(session, now),
        check,
      );
      this.#live.events.emit('opened', session);
      if (!startsHere) return undefined;
      return this.#live.open({ session, visitor, agent, lease }).catch(async (error) => {
        await store.sessions.close(id, this.#peers.id, sessionEvent(session, clock.now(), 'failed'), true);
        throw error;
      });
    };
    const live = await this.#admission
      .admit(spec, agent.caps, (check) => this.#live.inTurn(id, () => open(check)))
      .catch((error) => {
        if (error instanceof NoRoom) this.#live.events.emit('refused', error.limit);
        throw error;
      });
    return { token, session, warm: live?.conversation.warmUp() };
  }

  byToken(token: string): Promise<Session | undefined> {
    return this.#find('hash', hashOf(token));
  }

  byId(id: string): Promise<Session | undefined> {
    return this.#find('id', id);
  }

  async list(where: Partial<Pick<SessionRow, 'agent' | 'link'>> = {}): Promise<Session[]> {
    const rows = await this.#runtime.store.sessions.list(where);
    return rows
      .filter((row) => this.#isOpen(row))
      .map(sessionOf)
      .sort((one, other) => one.info.start_time.localeCompare(other.info.start_time));
  }

  /** Which sites may reach a session is checked before any node has opened it, so it is kept in its row. */
  async updateSites(agent: Agent): Promise<void> {
    for (const session of await this.list({ agent: agent.name })) {
      const sites = sitesFor(agent, session.role);
      if (!isDeepStrictEqual(sites, session.sites))
        await this.#runtime.store.sessions.setTerms(session.id, termsWith(session, { sites }));
    }
  }

  /** Resolves when a session has ended, on any node, or when this node closes. */
  async ended(id: string): Promise<EndReason> {
    const { store, clock } = this.#runtime;
    for (;;) {
      const ending = await this.#live.get(id)?.conversation.ended;
      if (ending && ending !== 'moved') return ending;
      await sleep(clock, HEARTBEAT, this.#closing).catch(() => {});
      if (this.#closing.aborted) return 'stopped';
      const isGone = await store.sessions.find('id', id).then(
        (row) => !row,
        () => false,
      );
      // An erased log no longer says why.
      if (isGone) return (await endingOf(store.conversations, id).catch(() => undefined)) ?? 'stopped';
    }
  }

  /** Returns the ids that were running. */
  async stop(ids: readonly string[]): Promise<string[]> {
    const each = [...new Set(ids)].map(async (id) => ((await this.end(id, 'stopped')) ? [id] : []));
    return (await Promise.all(each)).flat();
  }

  /** False if it was not running, or if `condition` no longer holds when its turn comes. */
  end(id: string, reason: EndReason, condition = (_row: SessionRow) => true): Promise<boolean> {
    const { sessions } = this.#runtime.store;
    return this.#live.inTurn(id, async () => {
      for (let wasAsked = false; ; wasAsked = true) {
        const row = await sessions.find('id', id);
        if (!row || !condition(row)) return !row && wasAsked;
        if (await this.#stopHere(id, reason)) continue;
        const holder = row.node !== this.#peers.id && row.node;
        if (holder && (await this.#peers.ask(holder, STOP_ANSWER, 'stop', id, reason))) continue;
        const session = sessionOf(row);
        const lease = await sessions.take(row, session.role, this.#peers.id, this.#runtime.clock.now());
        if (lease) await this.#live.finish(session, lease, reason);
      }
    });
  }

  /** False if nobody is there to hear it. */
  async say(id: string, text: string): Promise<boolean> {
    const row = await this.#runtime.store.sessions.find('id', id);
    if (!row?.node || row.node === this.#peers.id) return this.#sayHere(id, text);
    return (await this.#peers.ask(row.node, this.#peers.answerTime, 'say', id, text)) ?? false;
  }

  async actAsPerson({ id, row }: Session, action: PersonAction): Promise<void> {
    const isDone =
      row.node && row.node !== this.#peers.id
        ? await this.#peers.ask(row.node, this.#peers.answerTime, 'actAsPerson', id, action)
        : await this.#actHere(id, action);
    if (!isDone) throw notConnected();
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
    const row = await this.#runtime.store.sessions.find(column, value);
    return row && this.#isOpen(row) ? sessionOf(row) : undefined;
  }

  #isOpen({ id, leaves_at }: SessionRow): boolean {
    return leaves_at === null || leaves_at > this.#runtime.clock.now() || !!this.#live.get(id)?.isAttended;
  }

  async #stopHere(id: string, reason: EndReason): Promise<boolean> {
    const live = this.#live.get(id);
    await live?.conversation.end(reason);
    await this.#live.gone(id);
    return live !== undefined;
  }

  #sayHere(id: string, text: string): boolean {
    const live = this.#live.get(id);
    if (live?.isAttended) live.conversation.say(text);
    return live?.isAttended ?? false;
  }

  async #actHere(id: string, action: PersonAction): Promise<boolean> {
    const live = this.#live.get(id);
    if (!live || live.conversation.isOver) return false;
    await live.actAsPerson(action);
    return true;
  }

  async #answerAppHere(id: string, request: AppRequest, signal: AbortSignal): Promise<unknown> {
    const live = this.#live.get(id);
    if (!live) throw notConnected();
    return live.answerApp(request, signal);
  }
}

function notConnected(): Error {
  return new CompereError('conflict', 'The conversation is not connected.');
}
