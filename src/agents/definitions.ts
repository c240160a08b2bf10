import { randomUUID } from 'node:crypto';
import type { Ms } from '../base/clock.ts';
import type { JsonObject } from '../base/json.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { AgentRow } from '../store/agents.ts';

export interface Upload {
  id: string;
  name: string;
  bytes: number;
  passages: number;
  createdAt: Ms;
}

/** An agent as it was given to the API, secrets and all. It is stored sealed. */
export interface Contents {
  name: string;
  /** A profile's keys, and UNITH's `chat_model_settings`. */
  body: JsonObject;
  uploads: Upload[];
}

export interface Definition extends Contents {
  id: string;
  revision: number;
  createdAt: Ms;
  updatedAt: Ms;
}

export class Definitions {
  readonly #runtime: Runtime;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  /** It is not stored until it is saved. */
  draft(contents: Contents): Definition {
    const now = this.#runtime.clock.now();
    return { ...contents, id: randomUUID(), revision: 0, createdAt: now, updatedAt: now };
  }

  async find(id: string): Promise<Definition | undefined> {
    const row = await this.#runtime.store.agents.find(id);
    return row && this.#read(row);
  }

  async list(): Promise<Definition[]> {
    return Promise.all((await this.#runtime.store.agents.list()).map((row) => this.#read(row)));
  }

  /** Undefined if another was saved since this one was read. */
  async save({ id, revision, createdAt, name, body, uploads }: Definition): Promise<Definition | undefined> {
    const { store, vault, clock } = this.#runtime;
    const sealed = await vault.seal(`agent ${id}`, { name, body, uploads } satisfies Contents);
    const row = { id, revision: revision + 1, created_at: createdAt, updated_at: clock.now(), sealed };
    if (revision === 0) await store.agents.add(row);
    else if (!(await store.agents.replace(row))) return undefined;
    return this.#read(row);
  }

  async #read({ id, revision, created_at, updated_at, sealed }: AgentRow): Promise<Definition> {
    const contents = await this.#runtime.vault.unseal<Contents>(`agent ${id}`, sealed);
    return { ...contents, id, revision, createdAt: created_at, updatedAt: updated_at };
  }
}
