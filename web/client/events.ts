import type { ServerEvent } from '../../src/protocol/events.ts';

/** Tells listeners what is new. What was logged before this client came is history, and is only in the view. */
export class Events {
  /** It keeps one listener's exception from the others, and from us. */
  readonly #target = new EventTarget();
  #historyEnd: number | undefined;

  on(type: string, listener: (event: ServerEvent) => void): () => void {
    const relay = (event: Event) => listener((event as CustomEvent<ServerEvent>).detail);
    this.#target.addEventListener(type, relay);
    return () => this.#target.removeEventListener(type, relay);
  }

  emit(event: ServerEvent): void {
    if (event.type === 'hello') this.#historyEnd ??= event.replayTo;
    if ('seq' in event && event.seq <= (this.#historyEnd ?? 0)) return;
    for (const type of [event.type, '*'])
      this.#target.dispatchEvent(new CustomEvent(type, { detail: event }));
  }
}
