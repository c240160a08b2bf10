import type { Clock } from '../base/clock.ts';
import type { Flow } from '../base/flow.ts';
import type { Blob, Conversations, Lease, StoredEntry } from '../store/store.ts';
import { type Entry, FACT_VERSION, Fact, type Fold } from './facts.ts';

export interface LogOptions {
  store: Conversations;
  lease: Lease;
  clock: Clock;
  folds: Fold[];
  /** Gets each new fact at once, after the folds. */
  onAppended?(fact: Fact): void;
  /** Gets each entry, in order, once it is safely stored. */
  onStored?(entry: Entry): void;
  /** A write failed. Nothing more will be stored. */
  onFailure?(error: unknown): void;
}

interface Batch {
  entries: (StoredEntry & Entry)[];
  blobs: Blob[];
}

/** The one writer of a conversation's history. */
export class Log {
  readonly #options: LogOptions;
  #lastSeq = 0;
  #storedSeq = 0;
  #batch: Batch | undefined;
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

  /** Brings the folds up to date with what an earlier owner stored. */
  async replay(): Promise<void> {
    for await (const { seq, fact } of this.read(0)) {
      for (const fold of this.#options.folds) fold.apply(fact);
      this.#lastSeq = this.#storedSeq = seq;
    }
  }

  /** The folds see the fact at once. Facts appended together are stored in one transaction. */
  append(fact: Fact, blobs: readonly Blob[] = []): void {
    const { folds, clock, onAppended } = this.#options;
    for (const fold of folds) fold.apply(fact);
    this.#batch ??= this.#nextBatch();
    this.#batch.entries.push({ seq: ++this.#lastSeq, at: clock.now(), version: FACT_VERSION, fact });
    this.#batch.blobs.push(...blobs);
    onAppended?.(fact);
  }

  /** Resolves when everything appended so far is stored, and rejects if it cannot be. */
  stored(): Promise<void> {
    return this.#written;
  }

  async *read(after: number): Flow<Entry> {
    const { store, lease } = this.#options;
    for await (const { seq, fact } of store.read(lease.conversation, after)) {
      yield { seq, fact: Fact.parse(fact) };
    }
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
