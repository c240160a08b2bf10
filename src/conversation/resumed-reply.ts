import type { Ledger } from '../history/ledger.ts';
import type { Log } from '../history/log.ts';
import type { Phrasebook } from '../language/phrasebook.ts';
import type { Engine } from '../reasoning/engine.ts';

const GO_ON =
  'The connection dropped before you had finished. Answer the user now. Do not repeat a call that has worked.';
const WENT_ON =
  'The connection dropped for a moment, and you went on from the last word that the user had heard.';

/** Takes up a reply that a crash or a lost connection cut short, once the person is back and unless they speak first. */
export class ResumedReply {
  /** What an earlier owner left undone. */
  unfinished: Ledger['unfinished'];
  readonly #log: Log;
  readonly #book: Phrasebook;
  readonly #say: (text: string) => void;
  /** The end of a reply that was written in full, but reached nobody. */
  #unheard: string | undefined;
  /** Whether the client that was listening to it has come back. */
  #isListenerBack = false;

  constructor(log: Log, book: Phrasebook, say: (text: string) => void) {
    this.#log = log;
    this.#book = book;
    this.#say = say;
    log.onAppend((fact) => {
      if (fact.type === 'user_said') this.unfinished = undefined;
      if (fact.type !== 'user_said' && fact.type !== 'news_raised') return;
      this.#unheard = undefined;
      this.#isListenerBack = false;
    });
  }

  /** The engine for a reply that nobody has asked for, if that reply is to say the rest of the last one. */
  get engine(): Engine | undefined {
    const text = this.#isListenerBack && this.#unheard;
    if (!text) return undefined;
    return {
      async *reply() {
        yield { type: 'text', text };
      },
      async preload() {},
    };
  }

  noteUnheard(text: string): void {
    this.#unheard = text.trim();
    this.#goOnIfWanted();
  }

  /** A client has connected. `wasListening` says that it lost its connection in the middle of a reply. */
  begin(wasListening: boolean): void {
    const { unfinished } = this;
    this.unfinished = undefined;
    this.#isListenerBack = wasListening;
    // A model that was asked to go on might try the call again, so that is left to the person.
    if (unfinished === 'call') this.#say(this.#book.lines.outcomeUnknown);
    if (unfinished === 'reply') this.#prompt(GO_ON);
    this.#goOnIfWanted();
  }

  #goOnIfWanted(): void {
    if (this.engine) this.#prompt(WENT_ON);
  }

  #prompt(text: string): void {
    this.#log.append({ type: 'noted', topic: 'connection', text, urgent: true });
  }
}
