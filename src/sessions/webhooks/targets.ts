import { randomUUID } from 'node:crypto';
import { usageError } from '../../base/errors.ts';
import { newToken } from '../../base/tokens.ts';
import type { Runtime } from '../../runtime/runtime.ts';
import type { HookRow } from '../../store/hooks.ts';

const MOST_HOOKS = 100;

/** Where a hook's events go, and what signs them. It is stored sealed. */
export interface Target {
  url: string;
  secret: string;
}

export async function addHook(runtime: Runtime, url: string, agent: string | null, secret = newToken()) {
  const { store, vault, network, clock } = runtime;
  const refusal = network.refusal(url);
  if (refusal) throw usageError(refusal, '');
  if ((await store.hooks.list()).length >= MOST_HOOKS) {
    throw usageError(
      `There may be ${MOST_HOOKS} webhooks.`,
      'Use one for all agents, and sort by `head_id`.',
    );
  }
  const id = randomUUID();
  const target: Target = { url, secret };
  const row = {
    id,
    agent,
    error: null,
    created_at: clock.now(),
    sealed: await vault.seal(`hook ${id}`, target),
  };
  await store.hooks.add(row);
  return { ...row, ...target };
}

export function targetOf({ vault }: Runtime, { id, sealed }: HookRow): Promise<Target> {
  return vault.unseal(`hook ${id}`, sealed);
}
