import type { Clock } from '../base/clock.ts';
import type { Flow } from '../base/flow.ts';
import type { Blob, Conversations, Digest, Lease, StoredEntry } from '../store/conversations.ts';
import { type Entry, FACT_VERSION, Fact, type Fold, isFailure } from './facts.ts';

export type LogStore = Pick<Conversations, 'append' | 'read' | 'blob'>;

export interface LogOptions {
  store: LogStore;
  lease: Lease;
  clock: Clock;
  folds: Fold[];
  /** Gets each entry, in order, once it is safely stored. */
  onStored?(entry: Entry): void;
  /** A write failed. Nothing more will be stored. */
  onFailure?(error: unknown): void;
}

interface Batch {
  entries: (StoredEntry & Entry & Digest)[];
  blobs: Blob[];
}

/** The one writer of a conversation's history. */
export class Log {
  readonly #options: LogOptions;
  readonly #listeners: ((fact: Fact) => void)[] = [];
  #lastSeq = 0;
  #storedSeq = 0;
  #batch: Batch | undefined;
  #isClosed = false;
  #written: Promise<void> = Promise.resolve();

  constructor(options: LogOptions) {
    this.#options = options;
  }

  get isStored(): boolean {
    return this.#storedSeq === this.#lastSeq;
  }

  get storedSeq(): number {
    return this.#storedSeq;
  }

  /** `listener` gets each new fact at once, after the folds. */
  onAppend(listener: (fact: Fact) => void): void {
    this.#listeners.push(listener);
  }

  /** Brings the folds up to date with what an earlier owner stored. */
  async replay(): Promise<void> {
    for await (const { seq, fact } of this.read(0)) {
      for (const fold of this.#options.folds) fold.apply(fact);
      this.#lastSeq = this.#storedSeq = seq;
    }
  }

  /** The folds see the fact at once. Facts appended together are stored in one transaction. */
  append(fact: Fact, blobs: readonly Blob[] = []): void {
    if (this.#isClosed) return;
    const { folds, clock } = this.#options;
    for (const fold of folds) fold.apply(fact);
    this.#batch ??= this.#nextBatch();
    const entry = { seq: ++this.#lastSeq, at: clock.now(), version: FACT_VERSION, fact };
    this.#batch.entries.push({ ...entry, ...digestOf(fact) });
    this.#batch.blobs.push(...blobs);
    for (const listener of this.#listeners) listener(fact);
  }

  /** Resolves when everything appended so far is stored, and rejects if it cannot be. */
  stored(): Promise<void> {
    return this.#written;
  }

  /** Later facts are dropped, which leaves the log as a crash would. */
  close(): void {
    this.#isClosed = true;
  }

  read(after: number): Flow<Entry> {
    return readLog(this.#options.store, this.#options.lease.conversation, after);
  }

  blob(id: string): Promise<Blob | undefined> {
    return this.#options.store.blob(this.#options.lease.conversation, id);
  }

  #nextBatch(): Batch {
    const { store, lease, onStored, onFailure } = this.#options;
    const batch: Batch = { entries: [], blobs: [] };
    this.#written = this.#written.then(async () => {
      // By then, all that the present event set going has been appended.
      await new Promise((resolve) => process.nextTick(resolve));
      this.#batch = undefined;
      await store.append(lease, batch.entries, batch.blobs);
      for (const entry of batch.entries) {
        this.#storedSeq = entry.seq;
        onStored?.(entry);
      }
    });
    this.#written.catch((error) => onFailure?.(error));
    return batch;
  }
}

export async function* readLog(store: LogStore, id: string, after = 0): Flow<Entry> {
  for await (const { seq, at, fact } of store.read(id, after)) yield { seq, at, fact: Fact.parse(fact) };
}

function digestOf(fact: Fact): Digest | undefined {
  if (fact.type === 'user_said') return { turn: fact.text };
  if (fact.type === 'ended') return { isEnd: true };
  if (fact.type !== 'tool_settled') return undefined;
  return { call: { ...fact, outcome: fact.ok ? 'worked' : isFailure(fact) ? 'failed' : 'declined' } };
}
