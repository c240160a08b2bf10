import { randomUUID } from 'node:crypto';
import type { Host } from '../app/host.ts';
import { deferred } from '../base/abort.ts';
import type { Ms } from '../base/clock.ts';
import { CompereError, type ErrorCode, explain } from '../base/errors.ts';
import type { AppRequest } from '../protocol/apps.ts';
import type { EndReason } from '../protocol/events.ts';

export const HEARTBEAT: Ms = 1000;
/** A node that has missed this much is not asked anything. */
const QUIET: Ms = 3 * HEARTBEAT;
/** After this, its sessions are taken from it. The lease makes that safe even if it is only slow. */
const DEAD: Ms = 10 * HEARTBEAT;

/** What one node can ask of another. */
export interface Errands {
  stop(session: string, reason: EndReason): Promise<boolean>;
  say(session: string, text: string): Promise<boolean>;
  /** False if it would rather finish a call first. */
  release(session: string): Promise<boolean>;
  answerApp(session: string, request: AppRequest): Promise<unknown>;
  agentChanged(agent: string): Promise<void>;
}

type Reply = { result: unknown } | { error: { code: ErrorCode; message: string; retryable: boolean } };

/** Only nodes write mail, so it is taken as typed. */
type Letter =
  | { errand: keyof Errands; arguments: unknown[]; replyTo?: { node: string; ticket: number } }
  | { ticket: number; reply: Reply };

/** This node among the others: its heartbeat, and the errands between them. */
export class Peers {
  readonly id = randomUUID();
  /** The most sessions that this node takes on. */
  capacity: number;
  /** Whether it is on its way out. */
  isRetiring = false;
  readonly #host: Host;
  readonly #errands: Partial<Errands> = {};
  readonly #awaited = new Map<number, { node: string; resolve(reply: Reply | undefined): void }>();
  readonly #stopListening: () => Promise<void>;
  #tickets = 0;
  #beats = { since: 0, last: Number.NEGATIVE_INFINITY };
  #hasMissedBeat = false;

  constructor(host: Host, capacity: number) {
    this.#host = host;
    this.capacity = capacity;
    // The next heartbeat looks again, and reports it if that fails too.
    this.#stopListening = host.store.nodes.listen(this.id, () => void this.#readMail().catch(() => {}));
  }

  serve(errands: Partial<Errands>): void {
    Object.assign(this.#errands, errands);
  }

  async beat(): Promise<void> {
    const { store, clock } = this.#host;
    const now = clock.now();
    await store.nodes.beat(this.id, now, this.capacity).catch((error) => {
      this.#hasMissedBeat = true;
      throw error;
    });
    this.#hasMissedBeat = false;
    this.#beats = { since: now - this.#beats.last > QUIET ? now : this.#beats.since, last: now };
    await this.#readMail();
    const awaited = [...this.#awaited.values()];
    const alive = awaited.length > 0 ? await this.#alive() : [];
    for (const { node, resolve } of awaited) if (!alive.includes(node)) resolve(undefined);
  }

  /** A database that is full or read-only still answers a ping. */
  async hasDatabase(): Promise<boolean> {
    const [{ status }] = await Promise.allSettled([
      this.#hasMissedBeat ? this.beat() : this.#host.store.ping(),
    ]);
    return status === 'fulfilled';
  }

  retire(): void {
    this.isRetiring = true;
    this.capacity = 0;
  }

  async forgetTheDead(): Promise<void> {
    const { store, clock } = this.#host;
    const { since, last } = this.#beats;
    // After an outage, every node looks dead to the first that comes back.
    if (last - since < DEAD) return;
    await store.nodes.forgetBefore(last - DEAD);
    await store.sessions.parkOrphans(clock.now());
  }

  async others(): Promise<{ id: string; capacity: number }[]> {
    const { store, clock } = this.#host;
    return (await store.nodes.seenSince(clock.now() - QUIET)).filter(({ id }) => id !== this.id);
  }

  /** Undefined if the node does not answer in time, or dies. */
  async ask<Name extends keyof Errands>(
    node: string,
    patience: Ms,
    errand: Name,
    ...args: Parameters<Errands[Name]>
  ): Promise<Awaited<ReturnType<Errands[Name]>> | undefined> {
    const ticket = ++this.#tickets;
    const answer = deferred<Reply | undefined>();
    this.#awaited.set(ticket, { node, resolve: answer.resolve });
    const cancel = this.#host.clock.after(patience, () => answer.resolve(undefined));
    try {
      if (!(await this.#alive()).includes(node)) return undefined;
      await this.#send(node, { errand, arguments: args, replyTo: { node: this.id, ticket } });
      const reply = await answer.promise;
      if (reply && 'error' in reply)
        throw new CompereError(reply.error.code, reply.error.message, reply.error);
      return reply?.result as Awaited<ReturnType<Errands[Name]>> | undefined;
    } finally {
      cancel();
      this.#awaited.delete(ticket);
    }
  }

  async tellOthers<Name extends keyof Errands>(errand: Name, ...args: Parameters<Errands[Name]>) {
    for (const { id } of await this.others()) await this.#send(id, { errand, arguments: args });
  }

  async leave(): Promise<void> {
    const { store, clock } = this.#host;
    for (const { resolve } of this.#awaited.values()) resolve(undefined);
    await this.#stopListening();
    await store.nodes.leave(this.id);
    await store.sessions.parkOrphans(clock.now());
  }

  async #alive(): Promise<string[]> {
    const { since, last } = this.#beats;
    // After an outage, the others have had no time to be heard from.
    const seen = await this.#host.store.nodes.seenSince(last - since < QUIET ? 0 : last - QUIET);
    return seen.map(({ id }) => id);
  }

  #send(node: string, letter: Letter): Promise<void> {
    return this.#host.store.nodes.send(node, this.#host.clock.now(), letter);
  }

  async #readMail(): Promise<void> {
    for (const letter of (await this.#host.store.nodes.collect(this.id)) as Letter[]) {
      if ('reply' in letter) this.#awaited.get(letter.ticket)?.resolve(letter.reply);
      else this.#run(letter).catch((error) => this.#host.warn(explain(error)));
    }
  }

  async #run({ errand, arguments: args, replyTo }: Extract<Letter, { errand: unknown }>): Promise<void> {
    const run = this.#errands[errand] as ((...args: unknown[]) => Promise<unknown>) | undefined;
    const work = run?.(...args) ?? Promise.resolve();
    if (!replyTo) return void (await work);
    const reply = await work.then<Reply, Reply>(
      (result) => ({ result }),
      (error) => {
        if (error instanceof CompereError) return { error: { ...error, message: error.message } };
        // The answer may reach a visitor.
        this.#host.warn(explain(error));
        return {
          error: { code: 'failed', message: "It failed. The server's log says why.", retryable: false },
        };
      },
    );
    await this.#send(replyTo.node, { ticket: replyTo.ticket, reply });
  }
}
