import { DAY } from '../base/clock.ts';
import type { Runtime } from '../runtime/runtime.ts';

/** How long conversations are kept after their last word. Null is for ever. */
export class Retention {
  readonly #runtime: Runtime;
  /** The server's flag, which outranks what the API has set. */
  readonly fixed: number | undefined;

  constructor(runtime: Runtime, fixed: number | undefined) {
    this.#runtime = runtime;
    this.fixed = fixed;
  }

  async days(): Promise<number | null> {
    return this.fixed ?? (await this.#runtime.store.settings.get('retention_days')) ?? null;
  }

  async enforce(signal: AbortSignal): Promise<void> {
    const { store, clock } = this.#runtime;
    await store.usage.forgetPastDays(clock.now());
    const days = await this.days();
    if (days !== null && (await store.archive.eraseBefore(clock.now() - days * DAY, signal)))
      await store.scrub();
  }
}
