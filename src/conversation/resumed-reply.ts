import type { Ledger } from '../history/ledger.ts';
import type { Log } from '../history/log.ts';
import type { Phrasebook } from '../language/phrasebook.ts';

const GO_ON =
  'The connection dropped before you had finished. Answer the user now. Do not repeat a call that has worked.';

/** Takes up what an earlier owner left unfinished, once the person is back and unless they speak first. */
export class ResumedReply {
  unfinished: Ledger['unfinished'];
  readonly #log: Log;
  readonly #book: Phrasebook;
  readonly #say: (text: string) => void;

  constructor(log: Log, book: Phrasebook, say: (text: string) => void) {
    this.#log = log;
    this.#book = book;
    this.#say = say;
    log.onAppend((fact) => {
      if (fact.type === 'user_said') this.unfinished = undefined;
    });
  }

  begin(): void {
    const { unfinished } = this;
    this.unfinished = undefined;
    // A model that was asked to go on might try the call again, so that is left to the person.
    if (unfinished === 'call') this.#say(this.#book.lines.outcomeUnknown);
    if (unfinished === 'reply')
      this.#log.append({ type: 'noted', topic: 'connection', text: GO_ON, urgent: true });
  }
}
