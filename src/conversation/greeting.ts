import type { Log } from '../history/log.ts';

/** The presenter's first words. They are in the transcript from the start, and wait for a client with sound. */
export class Greeting {
  readonly #log: Log;
  #unspoken: string | undefined;

  constructor(log: Log) {
    this.#log = log;
    log.onAppend((fact) => {
      if (fact.type === 'user_said') this.#unspoken = undefined;
    });
  }

  write(text: string): void {
    this.#log.append({ type: 'model_wrote', reply: 1, step: 0, part: { type: 'text', text } });
    this.#log.append({ type: 'reply_ended', reply: 1, outcome: 'complete' });
    this.#unspoken = text;
  }

  /** The text, once, and not after the person has spoken. */
  take(): string | undefined {
    const text = this.#unspoken;
    this.#unspoken = undefined;
    return text;
  }
}
