import { createCipheriv, createDecipheriv, hkdfSync, randomBytes, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CompereError, usageError } from '../base/errors.ts';
import { KEY_CHECK, type Secrets } from './secrets.ts';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const SHORTEST_KEY = 32;
export const KEY_FILE = 'secret.key';
const SAME_KEY = 'Give every node the same COMPERE_SECRET_KEY';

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
    return sealed && this.unseal(name, sealed, 'Or run `compere mcp logout`, and log in again.');
  }

  async put(name: string, value: unknown): Promise<void> {
    await this.#secrets.put(name, await this.seal(name, value));
  }

  delete(name: string): Promise<void> {
    return this.#secrets.delete(name);
  }

  /** Runs `work` while nobody else with this database, in any process, holds the lock on `name`. */
  locked<T>(name: string, work: () => Promise<T>): Promise<T> {
    return this.#secrets.locked(name, work);
  }

  /** For a value that is kept in a row of its own. */
  async seal(name: string, value: unknown): Promise<Uint8Array> {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, await this.#loadKey(), nonce).setAAD(Buffer.from(name));
    const body = [cipher.update(JSON.stringify(value)), cipher.final()];
    return Buffer.concat([nonce, ...body, cipher.getAuthTag()]);
  }

  /** Only we could have sealed it under this name, so it is taken to be what was put there. */
  async unseal<Value>(name: string, sealed: Uint8Array, otherwise = ''): Promise<Value> {
    const key = await this.#loadKey();
    try {
      const nonce = sealed.subarray(0, NONCE_BYTES);
      const decipher = createDecipheriv(CIPHER, key, nonce, { authTagLength: TAG_BYTES });
      decipher.setAAD(Buffer.from(name)).setAuthTag(sealed.subarray(-TAG_BYTES));
      const body = sealed.subarray(NONCE_BYTES, -TAG_BYTES);
      return JSON.parse(Buffer.concat([decipher.update(body), decipher.final()]).toString());
    } catch (cause) {
      throw new CompereError('unauthorized', 'A stored secret cannot be decrypted with the present key.', {
        remedy: `Restore COMPERE_SECRET_KEY or secret.key. ${otherwise}`.trim(),
        cause,
      });
    }
  }

  /** Stands for a text that could be guessed from a plain hash, such as an IP address. */
  async digest(text: string): Promise<string> {
    const digest = hkdfSync('sha256', await this.#loadKey(), text, 'compere digest', 16);
    return Buffer.from(digest).toString('base64url');
  }

  /** Whether the key opens what has been sealed, if anything has. No key is made for this. */
  async fits(): Promise<boolean> {
    const samples = await this.#secrets.samples();
    if (samples.length === 0 || !this.#hasKey) return samples.length === 0;
    await this.#loadKey();
    const tries = await Promise.allSettled(samples.map(({ name, sealed }) => this.unseal(name, sealed)));
    return tries.some(({ status }) => status === 'fulfilled');
  }

  /** Refuses a home whose key is missing or wrong, which would look ready and fail at each use of a secret. */
  async checkKey(): Promise<void> {
    if (await this.fits()) return;
    const file = join(this.#home, KEY_FILE);
    const cause = this.#hasKey
      ? `${this.#givenKey ? 'COMPERE_SECRET_KEY' : file} does not open them`
      : `${file} is missing`;
    throw usageError(
      `The database holds secrets that were sealed with a key, and ${cause}.`,
      `Restore ${KEY_FILE} from the same backup, or set COMPERE_SECRET_KEY to the key that was used. If that is lost for good, run \`compere db reset-key\`.`,
    );
  }

  /** For a database that nodes share, where a key made on first use would be a different one on each. */
  async checkSharedKey(): Promise<void> {
    if (!this.#hasKey) {
      throw usageError(
        'PostgreSQL needs a secret key.',
        `${SAME_KEY}, such as \`openssl rand -base64 32\` prints.`,
      );
    }
    await this.#vouchForKey();
  }

  /** Records that this is the database's key, or refuses it if another was recorded first. */
  async #vouchForKey(): Promise<void> {
    await this.#loadKey();
    await this.locked(KEY_CHECK, async () => {
      const sealed = await this.#secrets.get(KEY_CHECK);
      if (!sealed) return this.put(KEY_CHECK, true);
      await this.unseal(KEY_CHECK, sealed).catch(() => {
        throw usageError(
          'The secrets in this database were sealed with another key.',
          `${SAME_KEY}. After \`compere db copy\`, it is the text in the old home's ${KEY_FILE}.`,
        );
      });
    });
  }

  get #hasKey(): boolean {
    return this.#givenKey !== undefined || existsSync(join(this.#home, KEY_FILE));
  }

  async #loadKey(): Promise<Buffer> {
    if (this.#key) return this.#key;
    const text = this.#givenKey ?? (await this.#keyFile());
    if (text.length < SHORTEST_KEY) {
      throw usageError(
        `${this.#givenKey ? 'COMPERE_SECRET_KEY' : KEY_FILE} has fewer than ${SHORTEST_KEY} characters.`,
        'Make a key with `openssl rand -base64 32`.',
      );
    }
    return (this.#key = Buffer.from(hkdfSync('sha256', text, '', 'compere vault', 32)));
  }

  async #keyFile(): Promise<string> {
    const file = join(this.#home, KEY_FILE);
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
