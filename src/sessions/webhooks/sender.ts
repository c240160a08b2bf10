import { createHmac } from 'node:crypto';
import { branch, DONE } from '../../base/abort.ts';
import type { Ms } from '../../base/clock.ts';
import { explain } from '../../base/errors.ts';
import type { Runtime } from '../../runtime/runtime.ts';
import type { Delivery, HookRow } from '../../store/hooks.ts';
import { type Target, targetOf } from './targets.ts';

const PATIENCE: Ms = 5000;
/** To one webhook. */
const AT_ONCE = 20;
/** Seconds after each failed attempt. They come to about a day. */
const RETRIES = [2, 10, 60, 300, 1800, 7200, 21_600, 54_000];

/** Sends events, each at least once. Every webhook goes at its own pace, so one that hangs delays no other. */
export class EventSender {
  readonly #runtime: Runtime;
  readonly #signal: AbortSignal;
  readonly #sending = new Map<string, Promise<void>>();

  constructor(runtime: Runtime, signal: AbortSignal) {
    this.#runtime = runtime;
    this.#signal = signal;
  }

  /** Starts on what is due to each webhook that is not busy, and waits for none of them. */
  async startDue(): Promise<void> {
    const { store, clock, warn } = this.#runtime;
    for (const hook of await store.hooks.withDue(clock.now())) {
      if (this.#sending.has(hook)) continue;
      const sending = this.#send(hook).catch((error) => warn(explain(error)));
      this.#sending.set(
        hook,
        sending.finally(() => this.#sending.delete(hook)),
      );
    }
  }

  async settled(): Promise<void> {
    await Promise.all(this.#sending.values());
  }

  async #send(hook: string): Promise<void> {
    const { store, clock } = this.#runtime;
    for (let taken = AT_ONCE; taken === AT_ONCE && !this.#signal.aborted; ) {
      const due = await store.hooks.takeDue(hook, clock.now(), clock.now() + 4 * PATIENCE, AT_ONCE);
      await Promise.all(due.map((delivery) => attempt(this.#runtime, delivery, this.#signal)));
      taken = due.length;
    }
  }
}

async function attempt(runtime: Runtime, delivery: Delivery, signal: AbortSignal): Promise<void> {
  const { store, clock, warn } = runtime;
  const hook = await store.hooks.find(delivery.hook);
  const error = hook && (await send(runtime, hook, delivery.body, signal));
  if (error) {
    const seconds = signal.aborted ? 0 : RETRIES[delivery.attempts - 1];
    const next = seconds === undefined ? 'It is given up.' : `It is tried again in ${seconds} s.`;
    if (!signal.aborted) warn(`The webhook ${delivery.hook} did not take an event (${error}). ${next}`);
    if (seconds !== undefined) return store.hooks.retryAt(delivery, clock.now() + seconds * 1000);
  }
  await store.hooks.drop(delivery);
}

/** Returns why it failed, or null. That is also kept with the hook, for the operator. */
export async function send(
  runtime: Runtime,
  hook: HookRow,
  body: string,
  signal: AbortSignal,
): Promise<string | null> {
  let error: string | null = null;
  try {
    await post(runtime, await targetOf(runtime, hook), body, signal);
  } catch (thrown) {
    error = explain(thrown instanceof TypeError ? (thrown.cause ?? thrown) : thrown);
  }
  if (error !== hook.error && !signal.aborted) await runtime.store.hooks.setError(hook.id, error);
  return error;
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
