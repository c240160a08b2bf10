import type { Ms } from '../base/clock.ts';
import type { Flow } from '../base/flow.ts';
import type { Role } from '../protocol/events.ts';

/** The right to write one conversation. A later claim raises the epoch and fences this one out. */
export interface Lease {
  conversation: string;
  epoch: number;
}

export interface ConversationRecord {
  id: string;
  agent: string;
  role: Role;
  startedAt: Ms;
}

/** The store keeps facts as JSON and knows nothing of their shapes. */
export interface StoredEntry {
  seq: number;
  at: Ms;
  version: number;
  fact: unknown;
}

export interface Blob {
  id: string;
  mediaType: string;
  data: Uint8Array;
}

export interface Conversations {
  create(record: ConversationRecord): Promise<Lease>;
  /** Takes a conversation over from whoever had it. Undefined if there is none by that id and role. */
  claim(id: string, role: Role): Promise<Lease | undefined>;
  /** All or nothing. Rejects a stale lease and a sequence number that is taken. */
  append(lease: Lease, entries: readonly StoredEntry[], blobs?: readonly Blob[]): Promise<void>;
  read(id: string, after: number): Flow<StoredEntry>;
  blob(id: string, blobId: string): Promise<Blob | undefined>;
  /** Deletes its log and blobs with it. */
  erase(id: string): Promise<void>;
}

/** The operator's "always" for one tool. */
export interface Grant {
  /** A hash of where the tool runs and its name. */
  key: string;
  /** As people saw it, `server/tool`. */
  tool: string;
  /** A hash of the tool's definition. The grant lapses when it no longer matches. */
  definition: string;
  grantedAt: Ms;
}

export interface Grants {
  find(key: string): Promise<Grant | undefined>;
  list(): Promise<Grant[]>;
  put(grant: Grant): Promise<void>;
  revoke(key: string): Promise<void>;
}

/** Values arrive here already encrypted. */
export interface Secrets {
  get(key: string): Promise<Uint8Array | undefined>;
  put(key: string, sealed: Uint8Array): Promise<void>;
  delete(key: string): Promise<void>;
}

export interface Store {
  conversations: Conversations;
  grants: Grants;
  secrets: Secrets;
  close(): Promise<void>;
}
