import type { Fact, Fold } from '../history/facts.ts';
import type { Ledger } from '../history/ledger.ts';
import type { Phrasebook } from '../language/phrasebook.ts';

const GO_ON =
  'The connection dropped before you had finished. Answer the user now. Do not repeat a call that has worked.';

interface Presenter {
  say(text: string): void;
  note(topic: string, text: string, urgent: boolean): void;
}

/** Takes up what an earlier owner left unfinished, once the person is back and unless they speak first. */
export class Sequel implements Fold {
  readonly #presenter: Presenter;
  readonly #book: Phrasebook;
  unfinished: Ledger['unfinished'];

  constructor(presenter: Presenter, book: Phrasebook) {
    this.#presenter = presenter;
    this.#book = book;
  }

  apply(fact: Fact): void {
    if (fact.type === 'user_said') this.unfinished = undefined;
  }

  begin(): void {
    const { unfinished } = this;
    this.unfinished = undefined;
    // A model that was asked to go on might try the call again, so that is left to the person.
    if (unfinished === 'call') this.#presenter.say(this.#book.lines.outcomeUnknown);
    if (unfinished === 'reply') this.#presenter.note('connection', GO_ON, true);
  }
}
