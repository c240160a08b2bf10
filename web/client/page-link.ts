import type { Command } from '../../src/protocol/commands.ts';
import type { PageContext, PageResult } from '../../src/protocol/page.ts';

/** A page may describe itself at every step of a slider, and each description is stored. */
const SETTLING_MS = 1000;

/** Tells the server about the host page: that it is there, what it shows, and what it has done. */
export class PageLink {
  readonly #send: (command: Command) => void;
  #tab: string | undefined;
  #texts: PageContext = {};
  #unsent: ReturnType<typeof setTimeout> | undefined;

  constructor(send: (command: Command) => void) {
    this.#send = send;
  }

  get texts(): PageContext {
    return this.#texts;
  }

  /** On each connection, since what the server knows is of the page before. */
  introduce(): void {
    this.#describe();
    if (this.#tab) this.#send({ type: 'page_ready', tab: this.#tab });
  }

  setTab(tab: string): void {
    this.#tab = tab;
    this.#send({ type: 'page_ready', tab });
  }

  setTexts(texts: PageContext): void {
    this.#texts = texts;
    this.#unsent ??= setTimeout(() => this.#describe(), SETTLING_MS);
  }

  /** A turn must not overtake the context that it is about. */
  flush(): void {
    if (this.#unsent !== undefined) this.#describe();
  }

  /** If this is lost, the server asks again on the next connection. */
  answer(result: PageResult): void {
    this.flush();
    this.#send({ type: 'page_result', ...result });
  }

  #describe(): void {
    clearTimeout(this.#unsent);
    this.#unsent = undefined;
    this.#send({ type: 'page_context', texts: this.#texts });
  }
}
