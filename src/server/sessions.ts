import { createHash, randomBytes } from 'node:crypto';
import type { Host } from '../app/host.ts';
import type { Agent } from '../config/agent.ts';
import type { Conversation } from '../conversation/conversation.ts';
import type { Role } from '../protocol/events.ts';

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

/** The conversations that can be reached by a link. */
export class Sessions {
  readonly #host: Host;
  /** By the hash of the link's token, so that a look-up's timing tells nothing of a token. */
  readonly #live = new Map<string, { conversation: Conversation; info: SessionInfo }>();
  #starting = 0;
  #onEmpty = () => {};

  constructor(host: Host) {
    this.#host = host;
  }

  /** Resolves when the first turn can be answered at full speed. */
  async start(
    agent: Agent,
    role: Role,
  ): Promise<{ token: string; info: SessionInfo; conversation: Conversation }> {
    this.#starting++;
    try {
      const conversation = await this.#host.converse(agent, { role, speech: true });
      const token = randomBytes(24).toString('base64url');
      const info = describe(conversation, agent, role, this.#host.clock.now());
      this.#live.set(hash(token), { conversation, info });
      void conversation.ended.then(() => {
        this.#live.delete(hash(token));
        this.#checkEmpty();
      });
      await conversation.warmUp();
      return { token, info, conversation };
    } finally {
      this.#starting--;
      this.#checkEmpty();
    }
  }

  find(token: string): Conversation | undefined {
    return this.#live.get(hash(token))?.conversation;
  }

  list(): SessionInfo[] {
    return [...this.#live.values()].map(({ info }) => info);
  }

  /** Returns the ids that were running here. */
  async stop(ids: readonly string[]): Promise<string[]> {
    const stopping = [...this.#live.values()].filter(({ info }) => ids.includes(info.session_id));
    await Promise.all(stopping.map(({ conversation }) => conversation.end('stopped')));
    return stopping.map(({ info }) => info.session_id);
  }

  /** Resolves when there is no session left. */
  emptied(): Promise<void> {
    return new Promise((resolve) => {
      this.#onEmpty = resolve;
      this.#checkEmpty();
    });
  }

  #checkEmpty(): void {
    if (this.#live.size + this.#starting === 0) this.#onEmpty();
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
