import { randomUUID } from 'node:crypto';
import { deferred } from '../base/abort.ts';
import type { Ms } from '../base/clock.ts';
import { CompereError, type ErrorCode, explain } from '../base/errors.ts';
import type { PersonAction } from '../protocol/api/conversations.ts';
import type { AppRequest } from '../protocol/apps.ts';
import type { EndReason } from '../protocol/events.ts';
import type { Runtime } from '../runtime/runtime.ts';

export const HEARTBEAT: Ms = 1000;
/** A node that has missed this much is not asked anything. */
const QUIET: Ms = 3 * HEARTBEAT;
/** After this, its sessions are taken from it. The lease makes that safe even if it is only slow. */
const DEAD: Ms = 10 * HEARTBEAT;

/** What one node can ask of another. */
export interface NodeRequests {
  stop(session: string, reason: EndReason): Promise<boolean>;
  say(session: string, text: string): Promise<boolean>;
  /** False if it would rather finish a call first. */
  release(session: string): Promise<boolean>;
  actAsPerson(session: string, action: PersonAction): Promise<boolean>;
  answerApp(session: string, request: AppRequest): Promise<unknown>;
  agentChanged(agent: string): Promise<void>;
}

type Reply = { result: unknown } | { error: { code: ErrorCode; message: string; retryable: boolean } };

/** Only nodes write mail, so it is taken as typed. */
type Mail =
  | { request: keyof NodeRequests; arguments: unknown[]; replyTo: { node: string; ticket: number } }
  | { ticket: number; reply: Reply };

/** This node among the others: its heartbeat, and the requests between them. */
export class Peers {
  readonly id = randomUUID();
  /** The most sessions that this node takes on. */
  capacity: number;
  /** Whether it is on its way out. */
  isRetiring = false;
  readonly #runtime: Runtime;
  readonly #handlers: Partial<NodeRequests> = {};
  readonly #awaited = new Map<number, { node: string; resolve(reply: Reply | undefined): void }>();
  readonly #stopListening: () => Promise<void>;
  #tickets = 0;
  #beats = { since: 0, last: Number.NEGATIVE_INFINITY };
  #hasMissedBeat = false;
  /** The nodes whose last heartbeat is dated in the future, and since when each has stood at that date. */
  #ahead = new Map<string, Ms>();

  constructor(runtime: Runtime, capacity: number) {
    this.#runtime = runtime;
    this.capacity = capacity;
    // The next heartbeat looks again, and reports it if that fails too.
    this.#stopListening = runtime.store.nodes.listen(this.id, () => void this.#readMail().catch(() => {}));
  }

  serve(handlers: Partial<NodeRequests>): void {
    Object.assign(this.#handlers, handlers);
  }

  async beat(): Promise<void> {
    const { store, clock } = this.#runtime;
    const now = clock.now();
    await store.nodes.beat(this.id, now, this.capacity).catch((error) => {
      this.#hasMissedBeat = true;
      throw error;
    });
    this.#hasMissedBeat = false;
    this.#beats = { since: Math.abs(now - this.#beats.last) > QUIET ? now : this.#beats.since, last: now };
    await this.#readMail();
    const awaited = [...this.#awaited.values()];
    const alive = awaited.length > 0 ? await this.#alive() : [];
    for (const { node, resolve } of awaited) if (!alive.includes(node)) resolve(undefined);
  }

  /** A database that is full or read-only still answers a ping. */
  async hasDatabase(): Promise<boolean> {
    const [{ status }] = await Promise.allSettled([
      this.#hasMissedBeat ? this.beat() : this.#runtime.store.ping(),
    ]);
    return status === 'fulfilled';
  }

  retire(): void {
    this.isRetiring = true;
    this.capacity = 0;
  }

  async forgetTheDead(): Promise<void> {
    const { store, clock } = this.#runtime;
    const { since, last } = this.#beats;
    await this.#forgetTheDeadAhead(last);
    // After an outage, every node looks dead to the first that comes back.
    if (last - since < DEAD) return;
    await store.nodes.forgetBefore(last - DEAD);
    await store.sessions.parkOrphans(clock.now());
  }

  async others(): Promise<{ id: string; capacity: number }[]> {
    const { store, clock } = this.#runtime;
    return (await store.nodes.seenSince(clock.now() - QUIET)).filter(({ id }) => id !== this.id);
  }

  /** How long a healthy node may take to answer. On SQLite nothing announces mail, so it waits for a heartbeat each way. */
  get answerTime(): Ms {
    return this.#runtime.store.isShared ? 1.5 * HEARTBEAT : 4 * HEARTBEAT;
  }

  /** The most sessions that all the nodes together will take. */
  async totalCapacity(): Promise<number> {
    const others = this.#runtime.store.isShared ? await this.others() : [];
    return others.reduce((sum, other) => sum + other.capacity, this.capacity);
  }

  /** Undefined if the node does not answer in time, or dies. */
  async ask<Name extends keyof NodeRequests>(
    node: string,
    patience: Ms,
    request: Name,
    ...args: Parameters<NodeRequests[Name]>
  ): Promise<Awaited<ReturnType<NodeRequests[Name]>> | undefined> {
    const ticket = ++this.#tickets;
    const answer = deferred<Reply | undefined>();
    this.#awaited.set(ticket, { node, resolve: answer.resolve });
    const cancel = this.#runtime.clock.after(patience, () => answer.resolve(undefined));
    try {
      if (!(await this.#alive()).includes(node)) return undefined;
      await this.#send(node, { request, arguments: args, replyTo: { node: this.id, ticket } });
      const reply = await answer.promise;
      if (reply && 'error' in reply)
        throw new CompereError(reply.error.code, reply.error.message, reply.error);
      return reply?.result as Awaited<ReturnType<NodeRequests[Name]>> | undefined;
    } finally {
      cancel();
      this.#awaited.delete(ticket);
    }
  }

  async askOthers<Name extends keyof NodeRequests>(request: Name, ...args: Parameters<NodeRequests[Name]>) {
    await Promise.all((await this.others()).map(({ id }) => this.ask(id, this.answerTime, request, ...args)));
  }

  async leave(): Promise<void> {
    const { store, clock } = this.#runtime;
    for (const { resolve } of this.#awaited.values()) resolve(undefined);
    await this.#stopListening();
    await store.nodes.leave(this.id);
    await store.sessions.parkOrphans(clock.now());
  }

  /** A node that died with its clock ahead would look alive until that time came. */
  async #forgetTheDeadAhead(now: Ms): Promise<void> {
    const { nodes } = this.#runtime.store;
    const before = this.#ahead;
    this.#ahead = new Map();
    for (const { id, seen_at } of await nodes.aheadOf(now + QUIET)) {
      const beat = `${id} ${seen_at}`;
      const since = Math.max(before.get(beat) ?? now, this.#beats.since);
      if (now - since >= DEAD) await nodes.leave(id);
      else this.#ahead.set(beat, since);
    }
  }

  async #alive(): Promise<string[]> {
    const { since, last } = this.#beats;
    // After an outage, the others have had no time to be heard from.
    const seen = await this.#runtime.store.nodes.seenSince(last - since < QUIET ? 0 : last - QUIET);
    return seen.map(({ id }) => id);
  }

  #send(node: string, mail: Mail): Promise<void> {
    return this.#runtime.store.nodes.send(node, this.#runtime.clock.now(), mail);
  }

  async #readMail(): Promise<void> {
    for (const mail of (await this.#runtime.store.nodes.collect(this.id)) as Mail[]) {
      if ('reply' in mail) this.#awaited.get(mail.ticket)?.resolve(mail.reply);
      else this.#run(mail).catch((error) => this.#runtime.warn(explain(error)));
    }
  }

  async #run({ request, arguments: args, replyTo }: Extract<Mail, { request: unknown }>): Promise<void> {
    const run = this.#handlers[request] as ((...args: unknown[]) => Promise<unknown>) | undefined;
    const work = run?.(...args) ?? Promise.resolve();
    const reply = await work.then<Reply, Reply>(
      (result) => ({ result }),
      (error) => {
        if (error instanceof CompereError) return { error: { ...error, message: error.message } };
        // The answer may reach a visitor.
        this.#runtime.warn(explain(error));
        return {
          error: { code: 'failed', message: "It failed. The server's log says why.", retryable: false },
        };
      },
    );
    await this.#send(replyTo.node, { ticket: replyTo.ticket, reply });
  }
}
