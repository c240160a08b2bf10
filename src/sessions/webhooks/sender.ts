import { createHmac } from 'node:crypto';
import { branch, DONE } from '../../base/abort.ts';
import type { Ms } from '../../base/clock.ts';
import { explain } from '../../base/errors.ts';
import type { Runtime } from '../../runtime/runtime.ts';
import type { Delivery } from '../../store/hooks.ts';
import { type Target, targetOf } from './targets.ts';

const PATIENCE: Ms = 5000;
const AT_ONCE = 20;
/** Seconds after each failed attempt. They come to about a day. */
const RETRIES = [2, 10, 60, 300, 1800, 7200, 21_600, 54_000];

/** Sends the events that are due, each at least once. */
export async function deliverDue(runtime: Runtime, signal: AbortSignal): Promise<void> {
  const { store, clock } = runtime;
  for (let taken = AT_ONCE; taken === AT_ONCE && !signal.aborted; ) {
    const due = await store.hooks.takeDue(clock.now(), clock.now() + 4 * PATIENCE, AT_ONCE);
    await Promise.all(due.map((delivery) => attempt(runtime, delivery, signal)));
    taken = due.length;
  }
}

async function attempt(runtime: Runtime, delivery: Delivery, signal: AbortSignal): Promise<void> {
  const { store, clock, warn } = runtime;
  const hook = await store.hooks.find(delivery.hook);
  try {
    if (hook) await post(runtime, await targetOf(runtime, hook), delivery.body, signal);
  } catch (error) {
    const seconds = signal.aborted ? 0 : RETRIES[delivery.attempts - 1];
    const next = seconds === undefined ? 'It is given up.' : `It is tried again in ${seconds} s.`;
    const why = explain(error instanceof TypeError ? (error.cause ?? error) : error);
    if (!signal.aborted) warn(`The webhook ${delivery.hook} did not take an event (${why}). ${next}`);
    if (seconds !== undefined) return store.hooks.retryAt(delivery, clock.now() + seconds * 1000);
  }
  await store.hooks.drop(delivery);
}

async function post({ network, clock }: Runtime, { url, secret }: Target, body: string, signal: AbortSignal) {
  const control = branch(signal);
  const cancel = clock.after(PATIENCE, () => control.abort(new Error('no answer in time')));
  try {
    const response = await network.reach('network').fetch(url, {
      body,
      method: 'POST',
      redirect: 'manual',
      signal: control.signal,
      headers: {
        'Content-Type': 'application/json',
        'X-Signature-256': createHmac('sha256', secret).update(body).digest('hex'),
      },
    });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
  } finally {
    cancel();
    control.abort(DONE);
  }
}
