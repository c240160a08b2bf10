import type { Role } from '../protocol/events.ts';

/** The schema after the last migration. */
export interface Tables {
  format: { id: number; version: number };
  conversations: {
    id: string;
    agent: string;
    role: Role;
    started_at: number;
    epoch: number;
    last_seq: number;
  };
  entries: { conversation: string; seq: number; at: number; version: number; fact: string };
  blobs: { conversation: string; id: string; media_type: string; data: Uint8Array };
  grants: { key: string; tool: string; definition: string; granted_at: number };
  secrets: { key: string; sealed: Uint8Array };
}
