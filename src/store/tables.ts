import type { Generated } from 'kysely';
import type { PersonState, Role } from '../protocol/events.ts';

/** The schema after the last migration. Times are Unix milliseconds, and `sealed` is the vault's work. */
export interface Tables {
  format: { id: number; version: number };
  turnstiles: { name: string };
  conversations: {
    id: string;
    agent: string;
    role: Role;
    started_at: number;
    epoch: number;
    last_seq: number;
    active_at: number;
    turns: Generated<number>;
    title: string | null;
    visitor_id: string | null;
    visitor_name: string | null;
    /** The hash of the share link by which it began. */
    link: string | null;
    face_id: string | null;
    face_name: string | null;
    is_trial: Generated<number>;
    /** How much of its log is in `words` and `figures`. */
    words_seq: Generated<number>;
  };
  words: { conversation: string; started_at: number; words: string };
  figures: {
    conversation: string;
    agent: string;
    started_at: number;
    is_customer: number;
    length: number;
    tokens: number;
    /** The sum of the waits for a reply's first sound, and how many there were. */
    waited: number;
    waits: number;
    failed_calls: number;
    failed_replies: number;
  };
  /** Each yes-or-no field of an analysis that is yes. */
  outcomes: { conversation: string; agent: string; started_at: number; name: string };
  analyses: {
    conversation: string;
    is_remembered: number;
    due_at: number | null;
    attempts: number;
    sealed: Uint8Array | null;
    result: string | null;
    error: string | null;
  };
  entries: { conversation: string; seq: number; at: number; version: number; fact: string };
  /** `failed` is one of `CALL_OUTCOMES`. */
  calls: { conversation: string; seq: number; at: number; tool: string; failed: number; ms: number };
  blobs: { conversation: string; id: string; media_type: string; data: Uint8Array };
  grants: { key: string; tool: string; definition: string; granted_at: number };
  secrets: { key: string; sealed: Uint8Array };
  settings: { name: string; value: string };
  folders: { kind: string; id: string; stamp: string };
  files: { stamp: string; name: string; part: number; data: Uint8Array };
  agents: { id: string; revision: number; created_at: number; updated_at: number; sealed: Uint8Array };
  links: {
    hash: string;
    agent: string;
    created_at: number;
    expires_at: number | null;
    revoked_at: number | null;
    sealed: Uint8Array;
  };
  hooks: { id: string; agent: string | null; created_at: number; sealed: Uint8Array; error: string | null };
  deliveries: {
    hook: string;
    id: string;
    body: string;
    attempts: number;
    created_at: number;
    due_at: number;
    /** Set if the body quotes a conversation, with which it is then erased. */
    conversation: string | null;
  };
  usage: {
    day: number;
    agent: string;
    address: string;
    sessions: number;
    minutes: number;
    turns: number;
    tokens: number;
  };
  nodes: { id: string; seen_at: number; capacity: number };
  mail: { node: string; at: number; body: string };
  sessions: {
    id: string;
    hash: string;
    agent: string;
    node: string | null;
    address: string | null;
    link: string | null;
    alone_since: number | null;
    leaves_at: number | null;
    patience: number | null;
    moves: number;
    person: PersonState | null;
    terms: string;
    sealed: Uint8Array;
  };
}
