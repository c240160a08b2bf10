import { createHash, randomBytes } from 'node:crypto';

/** 192 random bits. */
export function newToken(): string {
  return randomBytes(24).toString('base64url');
}

/** Tokens are stored and looked up by this, so neither a copy of the database nor a look-up's timing tells of one. */
export function hashOf(token: string): string {
  return createHash('sha256').update(token).digest('base64url');
}
