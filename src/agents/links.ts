import type { Ms } from '../base/clock.ts';
import { hashOf, newToken } from '../base/tokens.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { LinkRow } from '../store/links.ts';

export interface Link extends Omit<LinkRow, 'sealed'> {
  /** Whoever knows it may start a conversation, at `/a/TOKEN`. */
  token: string;
  label: string | undefined;
  status: 'active' | 'expired' | 'revoked';
}

/** Share links. A token is found by its hash, and kept sealed so that the operator can be shown it again. */
export class Links {
  readonly #runtime: Runtime;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  async create(agent: string, label: string | undefined, lifetime: Ms | undefined): Promise<Link> {
    const { store, vault, clock } = this.#runtime;
    // A command line would take one that began with a hyphen for a flag.
    const token = `link_${newToken()}`;
    const hash = hashOf(token);
    const now = Math.floor(clock.now());
    const row = {
      hash,
      agent,
      created_at: now,
      expires_at: lifetime === undefined ? null : now + lifetime,
      revoked_at: null,
      sealed: await vault.seal(`link ${hash}`, { token, label }),
    };
    await store.links.add(row);
    return this.#read(row);
  }

  async find(token: string): Promise<Link | undefined> {
    const row = await this.#runtime.store.links.find(hashOf(token));
    return row && this.#read(row);
  }

  async list(agent?: string): Promise<Link[]> {
    return Promise.all((await this.#runtime.store.links.list(agent)).map((row) => this.#read(row)));
  }

  /** The ids of the agents that have an active link. */
  async shared(agent?: string): Promise<Set<string>> {
    const rows = await this.#runtime.store.links.list(agent);
    return new Set(rows.filter((row) => this.#statusOf(row) === 'active').map((row) => row.agent));
  }

  async #read({ sealed, ...row }: LinkRow): Promise<Link> {
    const kept = await this.#runtime.vault.unseal<Pick<Link, 'token' | 'label'>>(`link ${row.hash}`, sealed);
    return { ...row, ...kept, status: this.#statusOf(row) };
  }

  #statusOf({ revoked_at, expires_at }: Omit<LinkRow, 'sealed'>): Link['status'] {
    if (revoked_at !== null) return 'revoked';
    return expires_at !== null && expires_at <= this.#runtime.clock.now() ? 'expired' : 'active';
  }
}
