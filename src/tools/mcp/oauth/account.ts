import { createHash } from 'node:crypto';
import type { OAuthClientInformationMixed, OAuthServerInfo } from '@modelcontextprotocol/client';
import type { Ms } from '../../../base/clock.ts';
import type { HttpTransport } from '../../../config/agent.ts';

/** What a server asked for when it turned a request away. */
export interface Challenge {
  scope?: string;
  resourceMetadataUrl?: string;
}

/** Our standing with one authorization server. Nothing in it is ever sent to another. */
export interface Authority {
  issuer: string;
  server: OAuthServerInfo;
  client: OAuthClientInformationMixed;
  redirectUrl?: string;
  /** The scopes last asked for. */
  scope?: string;
}

export interface Tokens {
  access: string;
  refresh?: string;
  renewAt?: Ms;
}

/** What the vault keeps for one MCP server. */
export interface Account {
  authority?: Authority;
  tokens?: Tokens;
  /** What the next login must ask for. */
  challenge?: Challenge;
}

/** Its name in the vault. Entries for one URL and client share a login, whatever they are called. */
export function accountName({ url, oauth }: HttpTransport): string {
  const client = oauth?.grant === 'client_credentials' ? [oauth.clientSecret, oauth.scope] : [];
  const parts = JSON.stringify([url, oauth?.clientId ?? null, ...client]);
  return `mcp-oauth/${createHash('sha256').update(parts).digest('hex')}`;
}

export function scopesOf(...lists: (string | undefined)[]): string[] {
  return [...new Set(lists.flatMap((list) => list?.match(/\S+/g) ?? []))];
}
