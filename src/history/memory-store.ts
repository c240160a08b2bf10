import type { Blob, StoredEntry } from '../store/conversations.ts';
import type { LogStore } from './log.ts';

/** Holds the log of one conversation that is not to be kept, such as a warm-up or a dry run. */
export function memoryStore(): LogStore {
  const entries: StoredEntry[] = [];
  const blobs = new Map<string, Blob>();
  return {
    async append(_lease, added, addedBlobs = []) {
      entries.push(...added);
      for (const blob of addedBlobs) blobs.set(blob.id, blob);
    },
    async *read(_id, after) {
      yield* entries.slice(after);
    },
    blob: async (_id, blobId) => blobs.get(blobId),
  };
}
