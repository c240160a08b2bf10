import { createCipheriv, createDecipheriv, createHash, hkdfSync, randomBytes, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CompereError, usageError } from '../base/errors.ts';
import type { Secrets } from './store.ts';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const SHORTEST_KEY = 32;

/** A lock whose holder was killed is taken over after `stale`, well within the retries. */
const LOCK_OPTIONS = {
  realpath: false,
  stale: 10_000,
  retries: { retries: 400, factor: 1.5, minTimeout: 10, maxTimeout: 100 },
  // The default throws from a timer. A holder that stalled so long can only finish its work.
  onCompromised() {},
};

/** Keeps JSON values encrypted. Each is bound to its name, so rows cannot be swapped. */
export class Vault {
  readonly #secrets: Secrets;
  readonly #home: string;
  readonly #givenKey: string | undefined;
  #key: Buffer | undefined;

  constructor(secrets: Secrets, home: string, env: Record<string, string | undefined>) {
    this.#secrets = secrets;
    this.#home = home;
    this.#givenKey = env.COMPERE_SECRET_KEY || undefined;
  }

  async get(name: string): Promise<unknown> {
    const sealed = await this.#secrets.get(name);
    if (!sealed) return undefined;
    const key = await this.#loadKey();
    try {
      const nonce = sealed.subarray(0, NONCE_BYTES);
      const decipher = createDecipheriv(CIPHER, key, nonce, { authTagLength: TAG_BYTES });
      decipher.setAAD(Buffer.from(name)).setAuthTag(sealed.subarray(-TAG_BYTES));
      const body = sealed.subarray(NONCE_BYTES, -TAG_BYTES);
      return JSON.parse(Buffer.concat([decipher.update(body), decipher.final()]).toString());
    } catch (cause) {
      throw new CompereError('unauthorized', 'A stored secret cannot be decrypted with the present key.', {
        remedy: 'Restore COMPERE_SECRET_KEY or secret.key, or run `compere mcp logout` and log in again.',
        cause,
      });
    }
  }

  async put(name: string, value: unknown): Promise<void> {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, await this.#loadKey(), nonce).setAAD(Buffer.from(name));
    const body = [cipher.update(JSON.stringify(value)), cipher.final()];
    await this.#secrets.put(name, Buffer.concat([nonce, ...body, cipher.getAuthTag()]));
  }

  delete(name: string): Promise<void> {
    return this.#secrets.delete(name);
  }

  /** Runs `work` while nobody else with this home, in any process, holds the lock on `name`. */
  async locked<T>(name: string, work: () => Promise<T>): Promise<T> {
    const { lock } = await import('proper-lockfile');
    const folder = join(this.#home, 'locks');
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const release = await lock(join(folder, createHash('sha256').update(name).digest('hex')), LOCK_OPTIONS);
    try {
      return await work();
    } finally {
      await release().catch(() => {});
    }
  }

  async #loadKey(): Promise<Buffer> {
    if (this.#key) return this.#key;
    const text = this.#givenKey ?? (await this.#keyFile());
    if (text.length < SHORTEST_KEY) {
      throw usageError(
        `${this.#givenKey ? 'COMPERE_SECRET_KEY' : 'secret.key'} has fewer than ${SHORTEST_KEY} characters.`,
        'Make a key with `openssl rand -base64 32`.',
      );
    }
    return (this.#key = Buffer.from(hkdfSync('sha256', text, '', 'compere vault', 32)));
  }

  async #keyFile(): Promise<string> {
    const file = join(this.#home, 'secret.key');
    if (!existsSync(file)) {
      await mkdir(this.#home, { recursive: true, mode: 0o700 });
      // Linking is atomic and never replaces, so processes that race agree on one whole key.
      const draft = `${file}.${randomUUID()}`;
      await writeFile(draft, randomBytes(32).toString('base64'), { mode: 0o600, flush: true });
      await link(draft, file)
        .catch((error) => {
          if (error.code !== 'EEXIST') throw error;
        })
        .finally(() => rm(draft));
    }
    return (await readFile(file, 'utf8')).trim();
  }
}
