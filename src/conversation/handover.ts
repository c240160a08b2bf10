import * as z from 'zod/mini';
import { onAbort } from '../base/abort.ts';
import type { Clock, Ms } from '../base/clock.ts';
import { CompereError } from '../base/errors.ts';
import type { FactOf } from '../history/facts.ts';
import type { Log } from '../history/log.ts';
import type { Phrasebook } from '../language/phrasebook.ts';
import type { PersonAction } from '../protocol/api/conversations.ts';
import { builtIn } from '../tools/built-in.ts';
import type { Listing } from '../tools/catalogue.ts';
import type { Setup } from './setup.ts';

/** How long a visitor waits for someone to come, and for any sign of one who has. */
const PATIENCE: Record<'waiting' | 'present', Ms> = { waiting: 90_000, present: 120_000 };

interface Options {
  setup: Setup;
  log: Log;
  book: Phrasebook;
  clock: Clock;
  signal: AbortSignal;
  say(text: string): void;
  /** Stops the reply under way, and withdraws its questions. */
  hush(): void;
}

/** A person takes the model's place, and gives it back. Who has it is in the log, so it outlasts a move. */
export class Handover {
  readonly tool: Listing;
  readonly #options: Options;
  #cancelWait: (() => void) | undefined;

  constructor(options: Options) {
    const { setup, signal } = options;
    this.#options = options;
    onAbort(signal, () => this.#cancelWait?.());
    this.tool = builtIn({
      name: 'ask_for_person',
      description:
        'Ask a member of staff to join. Use it when the user wants a person, or needs what only staff can do.',
      parameters: z.object({}),
      readOnly: false,
      isOffered: () => setup.agent.handover === true,
      run: () => {
        if (!setup.person) this.#change({ change: 'requested' });
        return 'Staff have been called. Nobody has joined yet, and it is not certain that anyone will.';
      },
    });
  }

  /** Starts the wait afresh, as after a move or any sign of the person. */
  watch(): void {
    const { setup, clock } = this.#options;
    this.#cancelWait?.();
    const state = setup.person?.state;
    if (!state) return;
    this.#cancelWait = clock.after(PATIENCE[state], () =>
      this.#change({ change: state === 'waiting' ? 'nobody_came' : 'vanished' }),
    );
  }

  /** Rejects with a conflict unless this operator may, and resolves once it is in the log. */
  async act(action: PersonAction): Promise<void> {
    this.#obey(action);
    await this.#options.log.stored();
  }

  #obey(action: PersonAction): void {
    const { setup, log, hush } = this.#options;
    const { operator } = action;
    const holder = setup.person?.state === 'present' ? setup.person : undefined;
    // Two operators who give no name cannot be told apart, so only a named one may take it again.
    if (holder && (holder.operator !== operator || (action.type === 'takeover' && !operator)))
      throw new CompereError('conflict', 'Someone else has taken over this conversation.', {
        remedy: 'Wait until they release it.',
      });
    if (!holder && action.type !== 'takeover')
      throw new CompereError('conflict', 'Nobody has taken over this conversation.', {
        remedy: 'Take it over first.',
      });

    if (action.type === 'release') return this.#change({ change: 'released' });
    if (action.type === 'reply') log.append({ type: 'announced', text: action.text, by: 'person' });
    if (holder) return this.watch();
    hush();
    this.#change({ change: 'joined', operator });
  }

  #change(fact: Omit<FactOf<'person_changed'>, 'type'>): void {
    const { log, book, say } = this.#options;
    const { personJoined, personLeft, nobodyCame } = book.lines;
    const line = {
      requested: '',
      joined: personJoined,
      released: personLeft,
      vanished: personLeft,
      nobody_came: nobodyCame,
    }[fact.change];
    log.append({ type: 'person_changed', ...fact });
    if (line) say(line);
    this.watch();
  }
}
