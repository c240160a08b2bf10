import { createHash, randomBytes } from 'node:crypto';
import type { Host } from '../app/host.ts';
import { explain } from '../base/errors.ts';
import type { Agent } from '../config/agent.ts';
import type { Conversation } from '../conversation/conversation.ts';
import type { Role } from '../protocol/events.ts';
import { type Patience, Presence } from './presence.ts';

/** A session as Mirako describes one. */
export interface SessionInfo {
  session_id: string;
  /** The language model, since no face model is involved. */
  metis_model: string;
  state: 'running';
  start_time: string;
  idle_timeout: number;
  user_id: Role;
  avatar: { id: string; name: string };
}

export interface Session {
  conversation: Conversation;
  info: SessionInfo;
  /** The other sites whose pages may frame it or connect to it. */
  sites: readonly string[];
  presence: Presence;
  /** Resolves once it has ended and been cleared away. */
  gone: Promise<void>;
}

interface Terms {
  /** How long it waits for a client. Without this, only the idle time-out ends it. */
  patience?: Patience;
  /** Erases the log at the end. */
  forget?: boolean;
}

/** The conversations that can be reached by a link. */
export class Sessions {
  readonly #host: Host;
  /** By the hash of the link's token, so that a look-up's timing tells nothing of a token. */
  readonly #live = new Map<string, Session>();
  /** Also those that are still starting, or still being erased. */
  #count = 0;
  readonly #onEmpty: (() => void)[] = [];

  constructor(host: Host) {
    this.#host = host;
  }

  async open(agent: Agent, role: Role, terms: Terms = {}): Promise<{ token: string; session: Session }> {
    const { clock, store, warn } = this.#host;
    this.#count++;
    const conversation = await this.#host.converse(agent, { role, speech: true }).catch((error) => {
      this.#countOut();
      throw error;
    });
    const token = randomBytes(24).toString('base64url');
    const presence = new Presence(clock, terms.patience, () => void conversation.end('left'));
    const clearAway = async () => {
      this.#live.delete(hash(token));
      presence.stop();
      if (terms.forget)
        await store.conversations.erase(conversation.id).catch((error) => warn(explain(error)));
      this.#countOut();
    };
    const session = {
      conversation,
      presence,
      info: describe(conversation, agent, role, clock.now()),
      sites: role === 'visitor' ? (agent.origins ?? []) : [],
      gone: conversation.ended.then(clearAway),
    };
    this.#live.set(hash(token), session);
    return { token, session };
  }

  get(token: string): Session | undefined {
    return this.#live.get(hash(token));
  }

  find(token: string): Conversation | undefined {
    return this.get(token)?.conversation;
  }

  sitesOf(token: string): readonly string[] {
    return this.get(token)?.sites ?? [];
  }

  list(): SessionInfo[] {
    return [...this.#live.values()].map(({ info }) => info);
  }

  /** Returns the ids that were running here. */
  async stop(ids: readonly string[]): Promise<string[]> {
    const stopping = [...this.#live.values()].filter(({ info }) => ids.includes(info.session_id));
    await Promise.all(stopping.flatMap(({ conversation, gone }) => [conversation.end('stopped'), gone]));
    return stopping.map(({ info }) => info.session_id);
  }

  /** Resolves when there is no session left. */
  async emptied(): Promise<void> {
    if (this.#count > 0) await new Promise<void>((resolve) => this.#onEmpty.push(resolve));
  }

  #countOut(): void {
    if (--this.#count === 0) for (const resolve of this.#onEmpty.splice(0)) resolve();
  }
}

function hash(token: string): string {
  return createHash('sha256').update(token).digest('base64');
}

function describe(
  { id, face }: Conversation,
  { model, idleMinutes }: Agent,
  role: Role,
  now: number,
): SessionInfo {
  return {
    session_id: id,
    metis_model: model.name ? `${model.provider}/${model.name}` : model.provider,
    state: 'running',
    start_time: new Date(now).toISOString(),
    idle_timeout: idleMinutes ?? -1,
    user_id: role,
    avatar: { id: face.id, name: face.name },
  };
}
